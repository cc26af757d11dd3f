"""Ends with an endless kernel in its queue, which Python releases as it shuts down."""

import pyopencl as cl

SOURCE = 'kernel void spin(volatile global int *p) { printf("spinning\\n"); while (!*p) {} }'

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
flag = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=bytes(4))
cl.Program(context, SOURCE).build().spin(queue, (1,), None, flag)
