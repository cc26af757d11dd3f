/* What the generator draws from. In a template, `$` and a letter stand for a part that is drawn in turn.

   An expression has a shape: an element type, and one lane or several. For the host, a vector expression is
   the scalar expression for the lane `k`. A template may have a second text for the host, with the same draws
   in the same order, and `@` before a function's name chooses the host's own version in host.c.

   Expressions of this shape:    $e any   $k a constant
   with the same lanes:          $a any integer   $f any float   $h, $l the halves of an upsample
   and scalars:                  $s of this element type   $x a uint   $y a ulong   $z any integer
                                 $c a condition   $u a uint that the whole group shares   $d a small divisor
   Places:                       $p any integer   $v an integer variable   $i the innermost loop's counter
   Names of this shape:          $T its type   $S its element type   $n its lanes   $m a shift's mask
                                 $C a conversion to it   $U one to a type in which arithmetic wraps
   Other names:                  $t an integer type   $r a rounding mode   $g this statement's label
                                 $H a helper   $N the seed
   Changes of shape:             $w a swizzled vector variable   $E a scalar for each lane   $j a lane's
   number $W takes a variable's shape, and names it   $V takes a vector's, in silence Statements: $B a block
   $L a loop's body   $G a block that the group enters together $I starts a counter   $D declares the
   variables   $F folds them into `sum` */
#ifndef WEFT_TEST_TEMPLATES_H
#define WEFT_TEST_TEMPLATES_H

#include <stddef.h>

/* What a template may rely on where it stands. */
enum {
    INTEGER = 1 << 0,
    REAL = 1 << 1,
    SCALAR = 1 << 2,
    VECTOR = 1 << 3,
    WORD = 1 << 4,      /* the elements have 32 bits */
    NOT_BYTES = 1 << 5, /* and here more than 8 */
    LARGE = 1 << 6,
    IN_LOOP = 1 << 7,
    IN_HELPER = 1 << 8,
    CONVERGED = 1 << 9,
    HAS_COUNTER = 1 << 10,
    HAS_HELPERS = 1 << 11,
    MAY_NEST = 1 << 12,
};

struct template {
    unsigned needs;
    const char *text, *host_text;
};

/* Each list ends with an entry that has no text. */
extern const struct template leaves[], operations[], places[], conditions[], statements[];
extern const struct template prelude, types, variables, helper, kernel;

#endif
