// Waits for clock cycles. Weft's schedule has no fixed cycles for them to mark, so they do nothing.
#pragma once

inline void ap_wait() {}
inline void ap_wait_n(int /* cycles */) {}
