#define START(from) ((from) + STEP)
