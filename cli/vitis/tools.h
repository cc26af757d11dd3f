/* The stand-ins. Each takes its tool's command line, and returns the exit status. */
#ifndef WEFT_CLI_VITIS_TOOLS_H
#define WEFT_CLI_VITIS_TOOLS_H

int vpp_run(int argc, char **argv);
int vivado_run(int argc, char **argv);
int emconfigutil_run(int argc, char **argv);
int platforminfo_run(int argc, char **argv);

#endif
