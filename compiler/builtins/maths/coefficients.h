/* The maths built-ins' constants and polynomials. Do not edit: scripts/fit_polynomials.py writes
   this. An error is that which the fit adds to a result, in about units of its last place. */
/* clang-format off */
#if WIDE
#define LN2 (0x1.62e42fefa39efp-1)
#define LN2_LOW (0x1.abc9e3b39803fp-56)
#define LOG2E (0x1.71547652b82fep0)
#define LOG2E_LOW (0x1.777d0ffda0d24p-56)
#define PI (0x1.921fb54442d18p1)
#define PI_LOW (0x1.1a62633145c07p-53)
#define TWO_THIRDS (0x1.5555555555555p-1)
#define TWO_THIRDS_LOW (0x1.5555555555555p-55)
#define LOG10_2_FIRST (0x1.34413509f79fep-2)
#define LOG10_2_SECOND (0x1.e623e2566b02dp-55)
#define PI_FIRST (0x1.921fb54442d18p1)
#define PI_SECOND (0x1.1a62633145c06p-53)
#define PI_THIRD (0x1.c1cd129024e08p-106)
#define INVERSE_PI_WORDS \
    0x0, 0x517cc1b727220a94, 0xfe13abe8fa9a6ee0, 0x6db14acc9e21c820, \
    0xff28b1d5ef5de2b0, 0xdb92371d2126e970, 0x324977504e8c90e, 0x7f0ef58e5894d39f, \
    0x74411afa975da242, 0x74ce38135a2fbf20, 0x9cc8eb1cc1a99cfa, 0x4e422fc5defc941d, \
    0x8ffc4bffef02cc07, 0xf79788c5ad05368f, 0xb69b3f6793e584db, 0xa7a31fb34f2ff516, \
    0xba93dd63f5f2f8bd, 0x9e839cfbc5294975, 0x35fdafd88fc6ae84, 0x2b0198237e3db5d5

/* See tan_numerator */
static inline real tan_denominator(real x) {
    real sum = 0x1.5e8ba44745d2dp-20;
    sum = FMA(sum, x, -0x1.a5c001a5c001ap-12);
    sum = FMA(sum, x, 0x1.c1c1c1c1c1c1cp-6);
    sum = FMA(sum, x, -0x1.e1e1e1e1e1e1ep-2);
    return sum;
}

/* (e^x - 1) / x; error 0.03 */
static inline real exp_series(real x) {
    real sum = 0x1.ad1243f794e0fp-26;
    sum = FMA(sum, x, 0x1.28ac36f930a58p-22);
    sum = FMA(sum, x, 0x1.71df70198ba85p-19);
    sum = FMA(sum, x, 0x1.a0199becde127p-16);
    sum = FMA(sum, x, 0x1.a01a010635e74p-13);
    sum = FMA(sum, x, 0x1.6c16c18333678p-10);
    sum = FMA(sum, x, 0x1.111111112ee07p-7);
    sum = FMA(sum, x, 0x1.5555555550eb2p-5);
    sum = FMA(sum, x, 0x1.55555555554dcp-3);
    sum = FMA(sum, x, 0x1.0000000000008p-1);
    sum = FMA(sum, x, 0x1p0);
    return sum;
}

/* (2^x - 1) / x; error 0.03 */
static inline real exp2_series(real x) {
    real sum = 0x1.e51ef0b4da8f5p-32;
    sum = FMA(sum, x, 0x1.e612aae186304p-28);
    sum = FMA(sum, x, 0x1.b5286fb82b5b2p-24);
    sum = FMA(sum, x, 0x1.62bfcd67dbce6p-20);
    sum = FMA(sum, x, 0x1.ffcbfa85a052bp-17);
    sum = FMA(sum, x, 0x1.4309130c27bdcp-13);
    sum = FMA(sum, x, 0x1.5d87fe791b248p-10);
    sum = FMA(sum, x, 0x1.3b2ab6fba10fdp-7);
    sum = FMA(sum, x, 0x1.c6b08d7049da9p-5);
    sum = FMA(sum, x, 0x1.ebfbdff82c59dp-3);
    sum = FMA(sum, x, 0x1.62e42fefa39fp-1);
    return sum;
}

/* (10^x - 1) / x; error 0.02 */
static inline real exp10_series(real x) {
    real sum = 0x1.f825890065e42p-13;
    sum = FMA(sum, x, 0x1.2f726b4ad20ccp-10);
    sum = FMA(sum, x, 0x1.4899884f39b6cp-8);
    sum = FMA(sum, x, 0x1.41166092eba13p-6);
    sum = FMA(sum, x, 0x1.16e4df08b94fep-4);
    sum = FMA(sum, x, 0x1.a7ed70a03657p-3);
    sum = FMA(sum, x, 0x1.1429ffd2178ep-1);
    sum = FMA(sum, x, 0x1.2bd7609fd5799p0);
    sum = FMA(sum, x, 0x1.0470591de2b6p1);
    sum = FMA(sum, x, 0x1.53524c73cea74p1);
    sum = FMA(sum, x, 0x1.26bb1bbb55516p1);
    return sum;
}

/* (e^x - 1 - x) / x^2; error 0.17 */
static inline real expm1_series(real x) {
    real sum = 0x1.ae7f4ac8d8bd3p-26;
    sum = FMA(sum, x, 0x1.28a3299aa501ap-22);
    sum = FMA(sum, x, 0x1.71de7a98b6db7p-19);
    sum = FMA(sum, x, 0x1.a019a630cd527p-16);
    sum = FMA(sum, x, 0x1.a01a017c04255p-13);
    sum = FMA(sum, x, 0x1.6c16c17f43ea1p-10);
    sum = FMA(sum, x, 0x1.111111111764p-7);
    sum = FMA(sum, x, 0x1.55555555521p-5);
    sum = FMA(sum, x, 0x1.5555555555542p-3);
    sum = FMA(sum, x, 0x1.0000000000005p-1);
    return sum;
}

/* (sinh(x) - x) / x^3, given x^2; error 0.00 */
static inline real sinh_series(real x) {
    real sum = 0x1.af605f92f56f7p-26;
    sum = FMA(sum, x, 0x1.71ddf77e35086p-19);
    sum = FMA(sum, x, 0x1.a01a01b02e907p-13);
    sum = FMA(sum, x, 0x1.111111110f616p-7);
    sum = FMA(sum, x, 0x1.5555555555559p-3);
    return sum;
}

/* (cosh(x) - 1) / x^2, given x^2; error 0.03 */
static inline real cosh_series(real x) {
    real sum = 0x1.28b1f48ffbfeep-22;
    sum = FMA(sum, x, 0x1.a01994cb9c365p-16);
    sum = FMA(sum, x, 0x1.6c16c1864db15p-10);
    sum = FMA(sum, x, 0x1.555555554fd39p-5);
    sum = FMA(sum, x, 0x1.000000000000cp-1);
    return sum;
}

/* (tanh(x) - x) / x^3, given x^2; error 0.04 */
static inline real tanh_series(real x) {
    real sum = 0x1.c35e9a8f9564bp-9;
    sum = FMA(sum, x, -0x1.223bb2745315bp-7);
    sum = FMA(sum, x, 0x1.664ec6f1b74b3p-6);
    sum = FMA(sum, x, -0x1.ba1ba111c8d8ep-5);
    sum = FMA(sum, x, 0x1.11111110dec0dp-3);
    sum = FMA(sum, x, -0x1.55555555554b5p-2);
    return sum;
}

/* 2 (atanh(x) - x) / x^3, given x^2; error 0.01 */
static inline real log_series(real x) {
    real sum = 0x1.2f117f90d6e6ap-3;
    sum = FMA(sum, x, 0x1.39a0956f0feafp-3);
    sum = FMA(sum, x, 0x1.746649b0ffbd5p-3);
    sum = FMA(sum, x, 0x1.c71c51d7c9191p-3);
    sum = FMA(sum, x, 0x1.249249422a49ap-2);
    sum = FMA(sum, x, 0x1.999999997f9f8p-2);
    sum = FMA(sum, x, 0x1.5555555555593p-1);
    return sum;
}

/* 2 (atanh(x) - x - x^3 / 3) / x^5, given x^2; error 0.00 */
static inline real log_tail_series(real x) {
    real sum = 0x1.0e4b55c76259fp-3;
    sum = FMA(sum, x, 0x1.0f7f02a014b53p-3);
    sum = FMA(sum, x, 0x1.3b1ef597c9945p-3);
    sum = FMA(sum, x, 0x1.745ce9b0863c9p-3);
    sum = FMA(sum, x, 0x1.c71c722df3e3p-3);
    sum = FMA(sum, x, 0x1.2492492457761p-2);
    sum = FMA(sum, x, 0x1.9999999999b33p-2);
    return sum;
}

/* (sin(x) - x) / x^3, given x^2; error 0.01 */
static inline real sin_series(real x) {
    real sum = 0x1.8777688db26cdp-49;
    sum = FMA(sum, x, -0x1.ae3cbf71cb674p-41);
    sum = FMA(sum, x, 0x1.6123b40ce60c4p-33);
    sum = FMA(sum, x, -0x1.ae6454773bcddp-26);
    sum = FMA(sum, x, 0x1.71de3a51e95bbp-19);
    sum = FMA(sum, x, -0x1.a01a01a01374cp-13);
    sum = FMA(sum, x, 0x1.11111111110b8p-7);
    sum = FMA(sum, x, -0x1.5555555555555p-3);
    return sum;
}

/* (sin(x) - x) / x^3, given x^2; error 0.04 */
static inline real short_sin_series(real x) {
    real sum = 0x1.5d6b1f452bf27p-33;
    sum = FMA(sum, x, -0x1.ae5ddd5d4fddp-26);
    sum = FMA(sum, x, 0x1.71de34ca289bfp-19);
    sum = FMA(sum, x, -0x1.a01a019b4b6f1p-13);
    sum = FMA(sum, x, 0x1.111111110f25fp-7);
    sum = FMA(sum, x, -0x1.5555555555545p-3);
    return sum;
}

/* (cos(x) - 1) / x^2, given x^2; error 0.61 */
static inline real short_cos_series(real x) {
    real sum = 0x1.1b73c5380ef43p-29;
    sum = FMA(sum, x, -0x1.27def7b8a3ff1p-22);
    sum = FMA(sum, x, 0x1.a019f76086dacp-16);
    sum = FMA(sum, x, -0x1.6c16c163423fp-10);
    sum = FMA(sum, x, 0x1.555555554e56bp-5);
    sum = FMA(sum, x, -0x1.fffffffffff8ap-2);
    return sum;
}

/* (tan(x) (1 + x^2 tan_denominator) - x) / x^3, given x^2; error 0.00 */
static inline real tan_numerator(real x) {
    real sum = 0x1.f28db64695748p-26;
    sum = FMA(sum, x, -0x1.e20001e1f1642p-16);
    sum = FMA(sum, x, 0x1.0101010100fb4p-8);
    sum = FMA(sum, x, -0x1.1919191919191p-3);
    return sum;
}

/* (atan(x) - x) / x^3, given x^2; error 0.32 */
static inline real atan_series(real x) {
    real sum = 0x1.5c3654d2afe5dp-6;
    sum = FMA(sum, x, -0x1.650d91c19f877p-5);
    sum = FMA(sum, x, 0x1.d2515648a509p-5);
    sum = FMA(sum, x, -0x1.1004d701ab03p-4);
    sum = FMA(sum, x, 0x1.3afc2b6a88bc5p-4);
    sum = FMA(sum, x, -0x1.745bc27f3e93p-4);
    sum = FMA(sum, x, 0x1.c71c65c836e45p-4);
    sum = FMA(sum, x, -0x1.2492490567015p-3);
    sum = FMA(sum, x, 0x1.9999999949349p-3);
    sum = FMA(sum, x, -0x1.5555555555316p-2);
    return sum;
}

/* (asin(x) - x) / x^3, given x^2; error 0.13 */
static inline real asin_series(real x) {
    real sum = 0x1.05716f7bc8f2ap-5;
    sum = FMA(sum, x, -0x1.09de739b51edcp-6);
    sum = FMA(sum, x, 0x1.3ffb945470f61p-6);
    sum = FMA(sum, x, 0x1.abc5b22ad1dd2p-8);
    sum = FMA(sum, x, 0x1.8ec40c62c8cccp-7);
    sum = FMA(sum, x, 0x1.c6fd9ab582ff8p-7);
    sum = FMA(sum, x, 0x1.1c6be37ba0ebep-6);
    sum = FMA(sum, x, 0x1.6e89f423c5ac5p-6);
    sum = FMA(sum, x, 0x1.f1c72c3a0512fp-6);
    sum = FMA(sum, x, 0x1.6db6db4277adap-5);
    sum = FMA(sum, x, 0x1.333333336e83ap-4);
    sum = FMA(sum, x, 0x1.555555555539p-3);
    return sum;
}

/* log(erfc(x)) / x; error 2.41 */
static inline real erf_series(real x) {
    real sum = 0x1.efa0a66793724p-44;
    sum = FMA(sum, x, -0x1.5809eafbc5d8dp-38);
    sum = FMA(sum, x, 0x1.ba6a7a2fb6484p-34);
    sum = FMA(sum, x, -0x1.5df916a8ca851p-30);
    sum = FMA(sum, x, 0x1.7d0868803ef0ep-27);
    sum = FMA(sum, x, -0x1.2dd4139bad1c2p-24);
    sum = FMA(sum, x, 0x1.64e1ef67028a1p-22);
    sum = FMA(sum, x, -0x1.3a73995bf6356p-20);
    sum = FMA(sum, x, 0x1.897b14aced44fp-19);
    sum = FMA(sum, x, -0x1.190521704716ap-18);
    sum = FMA(sum, x, -0x1.263284369f657p-19);
    sum = FMA(sum, x, 0x1.e45dab863bd51p-16);
    sum = FMA(sum, x, -0x1.0c908c1125b6ep-14);
    sum = FMA(sum, x, -0x1.b5509e321d743p-16);
    sum = FMA(sum, x, 0x1.356cc78b77f0bp-11);
    sum = FMA(sum, x, -0x1.bca742e7558d3p-10);
    sum = FMA(sum, x, 0x1.b6b7675639866p-13);
    sum = FMA(sum, x, 0x1.3966856f43555p-6);
    sum = FMA(sum, x, -0x1.a4f4e2a14c514p-4);
    sum = FMA(sum, x, -0x1.45f306dc9ccp-1);
    sum = FMA(sum, x, -0x1.20dd750429b6cp0);
    return sum;
}

/* erfc(x) e^(x^2) (x + 3), given (x - 3) / (x + 3); error 2.72 */
static inline real erfc_series(real x) {
    real sum = 0x1.e62bec1c98104p-29;
    sum = FMA(sum, x, 0x1.e6bd714e027b4p-26);
    sum = FMA(sum, x, 0x1.bf6db14986e6ap-26);
    sum = FMA(sum, x, -0x1.b8964664451c5p-23);
    sum = FMA(sum, x, -0x1.950d3f903dcabp-22);
    sum = FMA(sum, x, 0x1.068dbdcf89865p-20);
    sum = FMA(sum, x, 0x1.6fc4f772a31f3p-19);
    sum = FMA(sum, x, -0x1.3e13a61b943f9p-18);
    sum = FMA(sum, x, -0x1.24e5e01f059cdp-16);
    sum = FMA(sum, x, 0x1.fdf30d5d5c502p-16);
    sum = FMA(sum, x, 0x1.c3212c730afd5p-14);
    sum = FMA(sum, x, -0x1.2238d789ebaa5p-12);
    sum = FMA(sum, x, -0x1.1f78c932f962bp-11);
    sum = FMA(sum, x, 0x1.8dae398fc29c3p-9);
    sum = FMA(sum, x, -0x1.3dd3e859ff147p-10);
    sum = FMA(sum, x, -0x1.b78993d54dccdp-6);
    sum = FMA(sum, x, 0x1.e995f11b5e666p-4);
    sum = FMA(sum, x, -0x1.3deb21415e99ep-2);
    sum = FMA(sum, x, 0x1.2e326945ddfbdp-1);
    sum = FMA(sum, x, -0x1.c44c471baa365p-1);
    sum = FMA(sum, x, 0x1.12f21ddd9f5e3p0);
    return sum;
}

/* (1 / gamma(1 + x) - 1) / x; error 0.77 */
static inline real gamma_series(real x) {
    real sum = -0x1.aedbac34b360cp-23;
    sum = FMA(sum, x, 0x1.3169be4f674b9p-20);
    sum = FMA(sum, x, -0x1.5035ee585207bp-20);
    sum = FMA(sum, x, -0x1.51d51b2690c4ep-16);
    sum = FMA(sum, x, 0x1.0c8ab03980b55p-13);
    sum = FMA(sum, x, -0x1.c364dc6a72902p-13);
    sum = FMA(sum, x, -0x1.3171138f168f1p-10);
    sum = FMA(sum, x, 0x1.d919c51183d3bp-8);
    sum = FMA(sum, x, -0x1.3b4af2832b3dfp-7);
    sum = FMA(sum, x, -0x1.59af103c18ab1p-5);
    sum = FMA(sum, x, 0x1.5512320b43749p-3);
    sum = FMA(sum, x, -0x1.5815e8fa275ebp-5);
    sum = FMA(sum, x, -0x1.4fcf4026afa2ap-1);
    sum = FMA(sum, x, 0x1.2788cfc6fb619p-1);
    return sum;
}

/* (log(gamma(1 / x)) - Stirling's formula) / x, given x^2; error 0.02 */
static inline real stirling_series(real x) {
    real sum = -0x1.ac3e98b4afb37p-10;
    sum = FMA(sum, x, 0x1.b68cc371f4c49p-11);
    sum = FMA(sum, x, -0x1.380d0711cda0bp-11);
    sum = FMA(sum, x, 0x1.a019fa34748fp-11);
    sum = FMA(sum, x, -0x1.6c16c16b2d269p-9);
    sum = FMA(sum, x, 0x1.5555555555545p-4);
    return sum;
}

#else
#define LN2 (0x1.62e43p-1f)
#define LN2_LOW (-0x1.05c61p-29f)
#define LOG2E (0x1.715476p0f)
#define LOG2E_LOW (0x1.4ae0cp-26f)
#define PI (0x1.921fb6p1f)
#define PI_LOW (-0x1.777a5cp-24f)
#define TWO_THIRDS (0x1.555556p-1f)
#define TWO_THIRDS_LOW (-0x1.555556p-26f)
#define LOG10_2_FIRST (0x1.344134p-2f)
#define LOG10_2_SECOND (0x1.09f79ep-26f)
#define PI_FIRST (0x1.921fb4p1f)
#define PI_SECOND (0x1.4442dp-23f)
#define PI_THIRD (0x1.846988p-47f)
#define INVERSE_PI_WORDS \
    0x0, 0x517cc1b7, 0x27220a94, 0xfe13abe8, \
    0xfa9a6ee0, 0x6db14acc, 0x9e21c820, 0xff28b1d5

/* See tan_numerator */
static inline real tan_denominator(real x) {
    real sum = 0x1.041042p-6f;
    sum = FMA(sum, x, -0x1.c71c72p-2f);
    return sum;
}

/* (e^x - 1) / x; error 1.09 */
static inline real exp_series(real x) {
    real sum = 0x1.0ec8bcp-7f;
    sum = FMA(sum, x, 0x1.573f9cp-5f);
    sum = FMA(sum, x, 0x1.555d34p-3f);
    sum = FMA(sum, x, 0x1.fffdb8p-2f);
    sum = FMA(sum, x, 0x1.ffffeep-1f);
    return sum;
}

/* (2^x - 1) / x; error 1.08 */
static inline real exp2_series(real x) {
    real sum = 0x1.5ab99ep-10f;
    sum = FMA(sum, x, 0x1.3cf02ap-7f);
    sum = FMA(sum, x, 0x1.c6baacp-5f);
    sum = FMA(sum, x, 0x1.ebf9acp-3f);
    sum = FMA(sum, x, 0x1.62e424p-1f);
    return sum;
}

/* (10^x - 1) / x; error 0.03 */
static inline real exp10_series(real x) {
    real sum = 0x1.a4f234p-3f;
    sum = FMA(sum, x, 0x1.156c3ap-1f);
    sum = FMA(sum, x, 0x1.2bdba2p0f);
    sum = FMA(sum, x, 0x1.046f9ap1f);
    sum = FMA(sum, x, 0x1.535248p1f);
    sum = FMA(sum, x, 0x1.26bb1cp1f);
    return sum;
}

/* (e^x - 1 - x) / x^2; error 0.23 */
static inline real expm1_series(real x) {
    real sum = 0x1.6b9e82p-10f;
    sum = FMA(sum, x, 0x1.122712p-7f);
    sum = FMA(sum, x, 0x1.5556f2p-5f);
    sum = FMA(sum, x, 0x1.5554b2p-3f);
    sum = FMA(sum, x, 0x1.fffffep-2f);
    return sum;
}

/* (sinh(x) - x) / x^3, given x^2; error 0.23 */
static inline real sinh_series(real x) {
    real sum = 0x1.12296ap-7f;
    sum = FMA(sum, x, 0x1.5554aep-3f);
    return sum;
}

/* (cosh(x) - 1) / x^2, given x^2; error 0.00 */
static inline real cosh_series(real x) {
    real sum = 0x1.6d51dap-10f;
    sum = FMA(sum, x, 0x1.5554e4p-5f);
    sum = FMA(sum, x, 0x1p-1f);
    return sum;
}

/* (tanh(x) - x) / x^3, given x^2; error 0.95 */
static inline real tanh_series(real x) {
    real sum = 0x1.0c7836p-3f;
    sum = FMA(sum, x, -0x1.554fd8p-2f);
    return sum;
}

/* 2 (atanh(x) - x) / x^3, given x^2; error 0.01 */
static inline real log_series(real x) {
    real sum = 0x1.31e298p-2f;
    sum = FMA(sum, x, 0x1.995ecap-2f);
    sum = FMA(sum, x, 0x1.55557ap-1f);
    return sum;
}

/* 2 (atanh(x) - x - x^3 / 3) / x^5, given x^2; error 0.00 */
static inline real log_tail_series(real x) {
    real sum = 0x1.dfa30ep-3f;
    sum = FMA(sum, x, 0x1.24527ap-2f);
    sum = FMA(sum, x, 0x1.999ap-2f);
    return sum;
}

/* (sin(x) - x) / x^3, given x^2; error 0.16 */
static inline real sin_series(real x) {
    real sum = 0x1.5c0b48p-19f;
    sum = FMA(sum, x, -0x1.9f51b4p-13f);
    sum = FMA(sum, x, 0x1.110e32p-7f);
    sum = FMA(sum, x, -0x1.555548p-3f);
    return sum;
}

/* (sin(x) - x) / x^3, given x^2; error 0.08 */
static inline real short_sin_series(real x) {
    real sum = -0x1.990d74p-13f;
    sum = FMA(sum, x, 0x1.1106aap-7f);
    sum = FMA(sum, x, -0x1.555544p-3f);
    return sum;
}

/* (cos(x) - 1) / x^2, given x^2; error 0.64 */
static inline real short_cos_series(real x) {
    real sum = -0x1.6422cp-10f;
    sum = FMA(sum, x, 0x1.553db2p-5f);
    sum = FMA(sum, x, -0x1.ffffbp-2f);
    return sum;
}

/* (tan(x) (1 + x^2 tan_denominator) - x) / x^3, given x^2; error 0.03 */
static inline real tan_numerator(real x) {
    real sum = 0x1.156af2p-10f;
    sum = FMA(sum, x, -0x1.c71c78p-4f);
    return sum;
}

/* (atan(x) - x) / x^3, given x^2; error 1.84 */
static inline real atan_series(real x) {
    real sum = -0x1.3c158p-8f;
    sum = FMA(sum, x, 0x1.95465p-6f);
    sum = FMA(sum, x, -0x1.ed3512p-5f);
    sum = FMA(sum, x, 0x1.985134p-4f);
    sum = FMA(sum, x, -0x1.1f916ap-3f);
    sum = FMA(sum, x, 0x1.99127cp-3f);
    sum = FMA(sum, x, -0x1.5552dep-2f);
    return sum;
}

/* (asin(x) - x) / x^3, given x^2; error 0.08 */
static inline real asin_series(real x) {
    real sum = 0x1.595c72p-5f;
    sum = FMA(sum, x, 0x1.8c3e48p-6f);
    sum = FMA(sum, x, 0x1.747bb8p-5f);
    sum = FMA(sum, x, 0x1.330204p-4f);
    sum = FMA(sum, x, 0x1.5555c8p-3f);
    return sum;
}

/* log(erfc(x)) / x; error 1.32 */
static inline real erf_series(real x) {
    real sum = -0x1.d2a336p-16f;
    sum = FMA(sum, x, 0x1.383f34p-12f);
    sum = FMA(sum, x, -0x1.1309fep-10f);
    sum = FMA(sum, x, -0x1.cc8a22p-12f);
    sum = FMA(sum, x, 0x1.3eb636p-6f);
    sum = FMA(sum, x, -0x1.a542eap-4f);
    sum = FMA(sum, x, -0x1.45f23ep-1f);
    sum = FMA(sum, x, -0x1.20dd76p0f);
    return sum;
}

/* erfc(x) e^(x^2) (x + 3), given (x - 3) / (x + 3); error 2.21 */
static inline real erfc_series(real x) {
    real sum = 0x1.807ep-9f;
    sum = FMA(sum, x, -0x1.aa86b4p-10f);
    sum = FMA(sum, x, -0x1.b7c2ccp-6f);
    sum = FMA(sum, x, 0x1.ea0876p-4f);
    sum = FMA(sum, x, -0x1.3de9bap-2f);
    sum = FMA(sum, x, 0x1.2e3126p-1f);
    sum = FMA(sum, x, -0x1.c44c4cp-1f);
    sum = FMA(sum, x, 0x1.12f22p0f);
    return sum;
}

/* (1 / gamma(1 + x) - 1) / x; error 0.27 */
static inline real gamma_series(real x) {
    real sum = -0x1.1bbf74p-10f;
    sum = FMA(sum, x, 0x1.d1ff8p-8f);
    sum = FMA(sum, x, -0x1.3be8a2p-7f);
    sum = FMA(sum, x, -0x1.598c7cp-5f);
    sum = FMA(sum, x, 0x1.55131cp-3f);
    sum = FMA(sum, x, -0x1.58178ep-5f);
    sum = FMA(sum, x, -0x1.4fcf42p-1f);
    sum = FMA(sum, x, 0x1.2788dp-1f);
    return sum;
}

/* (log(gamma(1 / x)) - Stirling's formula) / x, given x^2; error 0.03 */
static inline real stirling_series(real x) {
    real sum = -0x1.6a1b2cp-9f;
    sum = FMA(sum, x, 0x1.555546p-4f);
    return sum;
}

/* (2^x - 1) / x; error 1184.62 */
static inline real half_exp2_series(real x) {
    real sum = 0x1.c098c2p-5f;
    sum = FMA(sum, x, 0x1.f01b86p-3f);
    sum = FMA(sum, x, 0x1.62feaap-1f);
    return sum;
}

/* log2(1 + x) / x; error 5892.51 */
static inline real half_log2_series(real x) {
    real sum = -0x1.4fac84p-2f;
    sum = FMA(sum, x, 0x1.05c8a4p-1f);
    sum = FMA(sum, x, -0x1.72d706p-1f);
    sum = FMA(sum, x, 0x1.713898p0f);
    return sum;
}

/* (sin(x) - x) / x^3, given x^2; error 2427.43 */
static inline real half_sin_series(real x) {
    real sum = 0x1.f4e486p-8f;
    sum = FMA(sum, x, -0x1.542fe2p-3f);
    return sum;
}

/* (tan(x) - x) / x^3, given x^2; error 1018.69 */
static inline real half_tan_series(real x) {
    real sum = 0x1.82c0cp-4f;
    sum = FMA(sum, x, 0x1.dce17p-4f);
    sum = FMA(sum, x, 0x1.574222p-2f);
    return sum;
}

/* ((2^2^-24)^x - 1) / x; error 35.73 */
static inline real native_exp2_series(real x) {
    real sum = 0x1.bda832p-103f;
    sum = FMA(sum, x, 0x1.a9506ep-77f);
    sum = FMA(sum, x, 0x1.ee8374p-51f);
    sum = FMA(sum, x, 0x1.62d308p-25f);
    return sum;
}

/* log2(1 + x) / x; error 124.31 */
static inline real native_log2_series(real x) {
    real sum = -0x1.a6531ep-3f;
    sum = FMA(sum, x, 0x1.45d98ep-2f);
    sum = FMA(sum, x, -0x1.77499ep-2f);
    sum = FMA(sum, x, 0x1.eb53ccp-2f);
    sum = FMA(sum, x, -0x1.7141f8p-1f);
    sum = FMA(sum, x, 0x1.7154e4p0f);
    return sum;
}

/* sin(2 pi x) / x, given x^2; error 98.24 */
static inline real native_sin_series(real x) {
    real sum = 0x1.0640a4p5f;
    sum = FMA(sum, x, -0x1.29e99p6f);
    sum = FMA(sum, x, 0x1.4577a2p6f);
    sum = FMA(sum, x, -0x1.4aa654p5f);
    sum = FMA(sum, x, 0x1.921d96p2f);
    return sum;
}

/* (cos(2 pi x) - 1) / x^2, given x^2; error 14.56 */
static inline real native_cos_series(real x) {
    real sum = -0x1.529d8ep4f;
    sum = FMA(sum, x, 0x1.d6d32ep5f);
    sum = FMA(sum, x, -0x1.5525dep6f);
    sum = FMA(sum, x, 0x1.03b89ep6f);
    sum = FMA(sum, x, -0x1.3bd326p4f);
    return sum;
}

/* tan(pi x) (1/4 - x^2) / x, given x^2; error 22.11 */
static inline real native_tan_series(real x) {
    real sum = -0x1.0f3582p-4f;
    sum = FMA(sum, x, -0x1.0f4c4p-3f);
    sum = FMA(sum, x, -0x1.1d9fb2p-1f);
    sum = FMA(sum, x, 0x1.921fd8p-1f);
    return sum;
}
#endif
