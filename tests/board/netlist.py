"""A design's ports and instances, from Verilator's netlist: XML in older versions, JSON in newer ones."""

import json
import os
import subprocess
from xml.etree import ElementTree


def port_bits(name, left=None, right=None):
    return {f"{name}[{bit}]" for bit in range(int(right), int(left) + 1)} if left else {name}


def read_xml(path):
    tree = ElementTree.parse(path)
    ports = set()
    for port in tree.iterfind(".//module[@topModule='1']/var[@dir]"):
        kind = tree.find(f".//typetable/*[@id='{port.get('dtype_id')}']")
        ports |= port_bits(port.get("name"), kind.get("left"), kind.get("right"))
    return ports, {cell.get("hier").replace(".", "/") for cell in tree.iter("cell")}


def read_json(path):
    nodes = {}
    root = json.loads(path.read_text(), object_hook=lambda node: nodes.setdefault(node["addr"], node))
    top = next(node for node in root["modulesp"] if node["type"] == "MODULE")
    ports = set()
    for item in top["stmtsp"]:
        if item["type"] == "VAR" and item.get("direction", "NONE") != "NONE":
            ports |= port_bits(item["name"], *nodes[item["dtypep"]].get("range", "").split(":"))

    def instances(scope, path):
        yield path
        for item in scope.get("stmtsp", []) + scope.get("itemsp", []):
            if item["type"] in ("CELL", "GENBLOCK"):
                yield from instances(nodes.get(item.get("modp"), item), f"{path}/{item['name']}")

    return ports, set(instances(top, top["name"]))


def elaborate(verilator, folder):
    """The top's ports, bit by bit, and the paths of its instances."""
    path = folder / "netlist"
    if os.environ["VERILATOR_WRITES_XML"] == "1":
        subprocess.run([*verilator, "--xml-only", "--xml-output", path], check=True)
        return read_xml(path)
    subprocess.run([*verilator, "--json-only", "--json-only-output", path, "--Mdir", folder], check=True)
    return read_json(path)
