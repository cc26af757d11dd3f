/* Stretches the contrast of RGBA pixels, and clamps each channel. */
kernel void contrast(global uchar4 *out, global const uchar4 *in) {
    size_t i = get_global_id(0);
    out[i] = convert_uchar4_sat_rte(convert_float4(in[i]) * (float4)(1.5f, 1.25f, 1.75f, 1) - 32);
}
