/* The one line on standard error that is overwritten as work goes on. Any thread may call these. */
#ifndef WEFT_STATUS_LINE_H
#define WEFT_STATUS_LINE_H

/* Shows the line or changes it, unless this process is in its terminal's background. It is cut to fit. */
__attribute__((format(printf, 1, 2))) void weft_status_show(const char *format, ...);
/* Call this before printing anything else. It costs nothing when no line is shown. */
void weft_status_erase(void);
/* Puts a message of Weft's in the line's place, where it stays. */
__attribute__((format(printf, 1, 2))) void weft_warn(const char *format, ...);

#endif
