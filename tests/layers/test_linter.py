"""Gives the linter of layers small projects, each with one fault."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

LINTER = Path(__file__).resolve().parents[2] / "scripts/lib/layers.py"
SOUND = {
    "docs/architecture.md": "\n## Layers\n| `high/` | x |\n| `low/` | y |\n## More\n| `rtl/` | z |\n",
    "low/all.h": "int one(void), two(void), three(void);\n",
    "low/one.c": '#include "low/all.h"\nint one(void) { return 1; }\n',
    "low/two.c": '#include "low/all.h"\nint two(void) { return one(); }\n',
    "high/three.h": "",
    "high/three.c": '#include "low/all.h"\nint three(void) { return two(); }\n',
}


def lint(changes):
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        files = SOUND | changes
        for name, text in files.items():
            (root / name).parent.mkdir(exist_ok=True)
            (root / name).write_text(text)
        commands = [
            {"directory": str(root), "file": str(root / name), "command": f"$CC -I. -o {name}.o -c {name}"}
            for name in files
            if name.endswith(".c")
        ]
        (root / "compile_commands.json").write_text(json.dumps(commands))
        script = " && ".join(["git init -q", *(entry["command"] for entry in commands)])
        subprocess.run(script, shell=True, check=True, cwd=root, env={"CC": "cc"} | os.environ)
        return subprocess.run([sys.executable, LINTER, root, root], capture_output=True, text=True)


class Linter(unittest.TestCase):
    def assert_refuses(self, changes, *sentences):
        result = lint(changes)
        self.assertEqual(result.returncode, 1)
        for sentence in sentences:
            self.assertIn(sentence, result.stderr)

    def test_a_sound_project_passes(self):
        result = lint({})
        self.assertEqual((result.returncode, result.stderr), (0, ""))

    def test_an_include_may_not_point_up(self):
        self.assert_refuses(
            {"low/other.h": '#include "../high/three.h"\n'},
            "low/other.h includes ../high/three.h, but high/ is above low/",
        )

    def test_a_call_may_not_point_up(self):
        self.assert_refuses(
            {"low/four.c": '#include "low/all.h"\nint four(void) { return three(); }\n'},
            "low/four.c uses three, but high/ is above low/",
        )

    def test_calls_may_form_no_cycle(self):
        self.assert_refuses(
            {"low/one.c": '#include "low/all.h"\nint one(void) { return two(); }\n'},
            "form a cycle",
            "low/one.c uses two",
            "low/two.c uses one",
        )

    def test_the_product_may_not_use_a_test(self):
        self.assert_refuses(
            {"tests/aid.h": "", "high/other.h": '#include "tests/aid.h"\n'}, "tests/ is above high/"
        )

    def test_every_folder_is_listed(self):
        self.assert_refuses({"new/new.h": ""}, "new/ is not among the layers")


if __name__ == "__main__":
    unittest.main()
