/* The release of XRT whose API these headers follow. */
#ifndef WEFT_XRT_VERSION_H
#define WEFT_XRT_VERSION_H

#define XRT_VERSION(major, minor) (((major) << 16) + (minor))
#define XRT_MAJOR(code) ((code) >> 16)
#define XRT_MINOR(code) ((code)&0xffff)
#define XRT_VERSION_CODE XRT_VERSION(2, 18)

__attribute__((unused)) static const char xrt_build_version[] = "2.18.0", xrt_build_version_branch[] = "Weft",
                                          xrt_build_version_hash[] = "";

#endif
