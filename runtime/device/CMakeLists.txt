# Both transports need this, and one of them is in weft_sim.
add_library(weft_host_memory STATIC host_memory.c)
target_link_libraries(weft_host_memory PUBLIC weft_support)

# The driver without a model, for tests that bring their own.
add_library(weft_driver_core STATIC channel.c dma_packets.c driver.c heap.c job.c launch_packets.c meaning.c slots.c
            stacks.c task.c transport.c watchdog.c vfio/card_clock.c vfio/card_transport.c vfio/endpoint.c
            vfio/host_scripts.c vfio/lock_limit.c vfio/pci.c vfio/vfio.c)
target_link_libraries(weft_driver_core PUBLIC weft_host_memory weft_sim weft_support)

add_library(weft_driver INTERFACE)
target_link_libraries(weft_driver INTERFACE weft_driver_core weft_model)
