/* The expressions, statements and functions that kernels are made of. */
#include "tests/kernels/generator/templates.h"

#define BOTH(needs, text)                                                                                    \
    { needs, text, NULL }
#define END                                                                                                  \
    { 0, NULL, NULL }

const struct template leaves[] = {
    BOTH(SCALAR, "$v"),
    BOTH(SCALAR, "$v"),
    BOTH(SCALAR, "$p"),
    BOTH(SCALAR, "$p"),
    BOTH(0, "$k"),
    BOTH(SCALAR | HAS_COUNTER, "$i"),
    BOTH(SCALAR | HAS_COUNTER, "$i"),
    BOTH(SCALAR | INTEGER, "get_global_id(0)"),
    BOTH(SCALAR | INTEGER, "input[(uint)$v % 64]"),
    BOTH(SCALAR | INTEGER, "table$N[(ulong)$v % 5]"),
    BOTH(SCALAR | INTEGER, "cursor - words"),
    BOTH(SCALAR | REAL, "f0"),
    BOTH(SCALAR | REAL, "f0"),
    BOTH(SCALAR | REAL, "f1"),
    BOTH(SCALAR | REAL, "f1"),
    BOTH(0, "$C($w)"),
    BOTH(VECTOR, "$C($w)"),
    BOTH(VECTOR, "$C($w)"),
    {VECTOR, "$C(vload$n(0, input + (uint)$v % 48))", "input[(uint)$v % 48 + k]"},
    END,
};

const struct template operations[] = {
    BOTH(INTEGER, "$C($U($e) + $U($e))"),
    BOTH(INTEGER, "$C($U($e) + $U($e))"),
    BOTH(INTEGER, "$C($U($e) - $U($e))"),
    BOTH(INTEGER, "$C($U($e) * $U($e))"),
    BOTH(INTEGER, "$C(-$U($e))"),
    BOTH(INTEGER, "$e ^ $e"),
    BOTH(INTEGER, "$e & $e"),
    BOTH(INTEGER, "$e | ~$e"),
    {INTEGER, "$e << $e", "$e << ($e & $m)"},
    {INTEGER, "$e >> $e", "$e >> ($e & $m)"},
    {INTEGER, "$e >> $d", "$e >> ($d & $m)"},
    /* This divisor is never 0 or -1. */
    BOTH(INTEGER | LARGE, "$e / ($e & ($S)-4 | ($S)2)"),
    BOTH(INTEGER | LARGE, "$e % ($e & ($S)-4 | ($S)2)"),
    BOTH(INTEGER | SCALAR | WORD, "$e / ($e & -4 | 2)"),
    BOTH(INTEGER, "$e / ($S)$d"),
    BOTH(INTEGER, "$e % ($S)$d"),
    BOTH(INTEGER | SCALAR, "(short)$z * (char)$z - (ushort)$z"),
    BOTH(INTEGER | SCALAR, "(long)(int)$z * (int)$z >> $d % 40"),
    BOTH(INTEGER | SCALAR | LARGE, "(get_local_id(0) + $d) % (size_t)((int)$z | 1)"),
    BOTH(INTEGER | SCALAR, "$c"),
    BOTH(INTEGER | SCALAR, "(ulong)(($v & 1 ? holder.far : (global int *)$y) + (int)$z) >> $d % 64"),
    BOTH(SCALAR, "$c ? $e : $e"),
    BOTH(INTEGER, "$C(@abs($e))"),
    BOTH(INTEGER, "$C(@abs_diff($e, $e))"),
    BOTH(INTEGER, "@add_sat($e, $e)"),
    BOTH(INTEGER, "@sub_sat($e, $e)"),
    BOTH(INTEGER, "@hadd($e, $e)"),
    BOTH(INTEGER, "@rhadd($e, $e)"),
    BOTH(INTEGER, "@min($e, $e)"),
    BOTH(INTEGER, "@max($e, $e)"),
    BOTH(INTEGER, "@clamp($e, ($S)$d, ($S)120)"),
    BOTH(INTEGER, "@clz($e)"),
    BOTH(INTEGER, "@popcount($e)"),
    BOTH(INTEGER, "@rotate($e, $e)"),
    BOTH(INTEGER, "@mul_hi($e, $e)"),
    BOTH(INTEGER, "@mad_hi($e, $e, $e)"),
    BOTH(INTEGER, "@mad_sat($e, $e, $e)"),
    BOTH(INTEGER, "@bitselect($e, $e, $e)"),
    BOTH(INTEGER | NOT_BYTES, "@upsample($h, $l)"),
    BOTH(INTEGER | WORD, "@mad24($e >> 17, $e >> 18, $e >> 2)"),
    {INTEGER | SCALAR, "select($e, $e, $e)", "choose($e, $e, $e)"},
    {INTEGER | VECTOR, "select($e, $e, $e)", "choose($e, $e, $e >> $m)"},
    {INTEGER | VECTOR, "$C($e < $e)", "-($e < $e)"},
    {INTEGER | VECTOR, "$C(isnan($f))", "-!!isnan($f)"},
    BOTH(INTEGER, "$C($a)"),
    BOTH(INTEGER, "$C($a)"),
    {INTEGER, "convert_$T_sat($a)", "@saturate($a)"},
    {INTEGER, "convert_$T_sat$r($f)", "@saturate(whole$r($f))"},
    {INTEGER | SCALAR, "as_uint(fabs(fmax((float)$f, -1.0f)))", "bits_of(fabsf(fmaxf($f, -1.0f)))"},
    {INTEGER | SCALAR, "$V$e.s$j", "$VLANE($e, 0x$j)"},
    {INTEGER | SCALAR, "$Vany($e > $e)", "$VANY($n, $e > $e)"},

    BOTH(REAL, "$e + $e"),
    BOTH(REAL, "$e - $e"),
    BOTH(REAL, "$e * $e"),
    BOTH(REAL, "$e / $e"),
    BOTH(REAL, "-$e"),
    BOTH(REAL, "fma($e, $e, $e)"),
    BOTH(REAL, "sqrt(fabs($e))"),
    BOTH(REAL, "floor($e)"),
    BOTH(REAL, "ceil($e)"),
    BOTH(REAL, "trunc($e)"),
    BOTH(REAL, "rint($e)"),
    BOTH(REAL, "round($e)"),
    BOTH(REAL, "fdim($e, $e)"),
    /* The sum makes one of the two zeros, either of which is right. */
    BOTH(REAL, "fmin($e, $e) + ($S)0"),
    BOTH(REAL, "fmax($e, $e) + ($S)0"),
    BOTH(REAL, "copysign($e, $C($a))"),
    BOTH(REAL | LARGE, "ldexp($e, (char)$z)"),
    BOTH(REAL | LARGE | SCALAR, "nextafter($e, $e)"),
    BOTH(VECTOR, "$e <= $e ? $e : $e"),
    BOTH(REAL, "$C($a)"),
    BOTH(REAL, "$C($f)"),
    {REAL | LARGE, "convert_$T$r($a)", "@real$r($a)"},
    {REAL | LARGE, "convert_$T$r($f)", "@real$r($f)"},

    {VECTOR, "($T)($s)", "$s"},
    {VECTOR, "($T)($E)", "($S[]){$E}[k]"},
    END,
};

const struct template places[] = {
    BOTH(0, "$v"),
    BOTH(0, "$v"),
    BOTH(0, "$v"),
    BOTH(0, "words[(uint)$v % 8]"),
    BOTH(0, "bytes[(size_t)$v % 7]"),
    BOTH(0, "own[(uint)$v % 8]"),
    BOTH(0, "((global short *)own)[$v & 15]"),
    BOTH(0, "*cursor"),
    BOTH(0, "*holder.byte"),
    BOTH(0, "holder.tag"),
    BOTH(0, "first.a[$v & 1]"),
    BOTH(0, "first.b"),
    BOTH(0, "second.a[0]"),
    BOTH(0, "second.c"),
    BOTH(0, "chosen->a[1]"),
    BOTH(0, "chosen->b"),
    BOTH(0, "chosen->c"),
    BOTH(0, "mix.longs[$v & 1]"),
    BOTH(0, "mix.shorts[$d % 8]"),
    BOTH(0, "mix.bytes[$v & 15]"),
    END,
};

const struct template conditions[] = {
    BOTH(0, "$z < $z"),
    BOTH(0, "$z >= $z"),
    BOTH(0, "$y > $y"),
    BOTH(0, "$x % 3 == 0"),
    BOTH(0, "($z & $d) != 0"),
    BOTH(0, "(char)$z == (char)$z"),
    BOTH(0, "$f < $f"),
    BOTH(0, "!($f >= $f)"),
    BOTH(0, "cursor > words + $d % 8"),
    BOTH(0, "chosen == &first"),
    BOTH(0, "holder.far < (global int *)$y"),
    BOTH(0, "($v % 4 != 0 && $c)"),
    BOTH(0, "($v % 4 == 0 || $c)"),
    END,
};

const struct template statements[] = {
    BOTH(0, "$p ^= $z;"),
    BOTH(0, "$p ^= $z;"),
    BOTH(0, "$p ^= $z;"),
    BOTH(0, "$p += $y;"),
    BOTH(0, "$p = $z;"),
    BOTH(0, "$v ^= $z;"),
    BOTH(0, "f0 = $f;"),
    BOTH(0, "f1 -= $f;"),
    {0, "$W = $e;", "ASSIGN($W, $e);"},
    {0, "$W = $e;", "ASSIGN($W, $e);"},
    {0, "$W.s$j = $s;", "$W[0x$j] = $s;"},
    BOTH(0, "cursor = words + $x % 8;"),
    BOTH(0, "holder.byte = $c ? bytes + $x % 7 : &mix.bytes[$d % 16];"),
    BOTH(0, "chosen = $c ? &first : &second;"),
    BOTH(0, "holder.far = $c ? holder.far - (int)$z : (global int *)$y;"),
    BOTH(0, "first = *chosen;"),
    BOTH(0, "*chosen = $c ? second : first;"),
    BOTH(0, "{ uint t = @atomic_add(own + (uint)$v % 8, $x); $v ^= t; }"),
    BOTH(HAS_HELPERS, "{ record$N t = $H(first, chosen, mix, $y, own, input); second = t; }"),
    BOTH(HAS_HELPERS, "{ record$N t = $H(*chosen, &second, mix, $y, own, input); first = t; }"),
    BOTH(IN_LOOP, "if ($c) break;"),
    BOTH(IN_LOOP, "if ($c) continue;"),
    BOTH(IN_HELPER, "if ($c) return *chosen;"),
    BOTH(CONVERGED, "$v ^= exchange(shared, $x, $x);"),
    BOTH(CONVERGED, "$v ^= tally(shared, $x, $x);"),
    BOTH(MAY_NEST, "if ($c) $B"),
    BOTH(MAY_NEST, "if ($c) $B else $B"),
    BOTH(MAY_NEST, "switch ($x % 6) { case 0: $B break; case 1: $B case 3: break; default: $B }"),
    BOTH(MAY_NEST, "{ if ($c) goto $g; $B $g:; }"),
    BOTH(MAY_NEST, "{ uint n = $x % 5;$I for ($t $i = n; $i > 0; $i--) $L }"),
    BOTH(MAY_NEST, "$Ifor ($t $i = 0; $i < $d % 7; $i++) $L"),
    BOTH(MAY_NEST, "$Ifor (size_t $i = 0; $i < $u % 11; $i++) $L"),
    BOTH(MAY_NEST, "$I{ $t $i = 0; do $L while (++$i < 4 && $c); }"),
    BOTH(0, "for (uint *word = words; word < cursor; word++) $v ^= *word + $x;"),
    BOTH(MAY_NEST | CONVERGED, "$Ifor (uint $i = 0; $i <= $u % 3; $i++) $G"),
    BOTH(MAY_NEST | CONVERGED, "if ($u % 2) $G else $G"),
    END,
};

#define EXCHANGES                                                                                            \
    "uint exchange(local uint *shared, uint value, uint from) {\n"                                           \
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"                                                                    \
    "    shared[get_local_id(0)] = value;\n"                                                                 \
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"                                                                    \
    "    return shared[from % get_local_size(0)];\n"                                                         \
    "}\n"                                                                                                    \
    "uint tally(local uint *shared, uint value, uint bin) {\n"                                               \
    "    exchange(shared, 0, 0);\n"                                                                          \
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"                                                                    \
    "    @atomic_add(&shared[bin % get_local_size(0)], value);\n"                                            \
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"                                                                    \
    "    return shared[get_local_id(0)];\n"                                                                  \
    "}\n"

const struct template prelude = {
    0,
    "#pragma OPENCL FP_CONTRACT OFF\n"
    "#define SHARED local\n"
    "#define FOLD(x) (sum = rotate(sum, 9ul) + (x))\n"
    "#define FOLD_float(x) FOLD(x != x ? 1 : as_uint(x))\n"
    "#define FOLD_double(x) FOLD(x != x ? 1 : as_ulong(x))\n" EXCHANGES,
    "#include \"tests/kernels/generator/dialect.h\"\n" EXCHANGES,
};

const struct template types =
    BOTH(0, "typedef struct { $t a[2]; $t b; $t c; } record$N;\n"
            "typedef union { ulong longs[2]; short shorts[8]; uchar bytes[16]; } mix$N;\n"
            "constant $t table$N[5] = {$d, -$d, $d << 20, -$d * 0x123456789, 0};\n");

const struct template variables =
    BOTH(0, "    uint words[8] = {seed, $d, seed >> 30, own[3]}, *cursor = words + $d % 8;\n"
            "    uchar bytes[7] = {seed >> 8, 1, 200, seed >> 50};\n"
            "    struct { short tag; uchar *byte; global int *far; } holder = "
            "{seed >> 3, bytes + 2, (global int *)seed};\n");

#define FOLD_MEMORY                                                                                          \
    "    for (int i = 0; i < 7; i++) FOLD(words[i] * 256ul + bytes[i]);\n"                                   \
    "    FOLD(words[7]); FOLD(holder.tag); FOLD((ulong)holder.far);\n"                                       \
    "    FOLD(mix.longs[0]); FOLD(mix.longs[1]);\n"                                                          \
    "    FOLD(first.a[0]); FOLD(first.a[1]); FOLD(first.b); FOLD(first.c);\n"                                \
    "    FOLD(second.a[0]); FOLD(second.a[1]); FOLD(second.b); FOLD(second.c);\n"

const struct template helper =
    BOTH(0, "(record$N first, record$N *chosen, mix$N mix, ulong seed, global uint *own, "
            "global const uint *input) {\n"
            "    record$N second = *chosen;\n"
            "$D    $B\n"
            "$F" FOLD_MEMORY "    second.a[0] ^= sum ^ sum >> 32;\n"
            "    return second;\n"
            "}\n");

const struct template kernel = BOTH(
    0, "kernel void generated_$N(global uint *output, global const uint *input) {\n"
       "    SHARED uint shared[64];\n"
       "    global uint *own = output + 8 * get_global_id(0);\n"
       "    ulong seed = (ulong)own[0] << 32 | own[1];\n"
       "    record$N first = {{seed, own[2]}, seed >> 9}, second = {{$d}, own[4], ~seed}, *chosen = &first;\n"
       "    mix$N mix = {{seed << 7 | own[5], (int)own[6]}};\n"
       "$D    $G\n    $G\n"
       "$F" FOLD_MEMORY "    own[0] ^= sum;\n"
       "    own[1] ^= sum >> 32;\n"
       "}\n");
