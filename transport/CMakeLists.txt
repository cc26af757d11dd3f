add_library(weft_transport STATIC host_memory.c transport.c vfio/card_clock.c vfio/card_transport.c vfio/endpoint.c
            vfio/host_scripts.c vfio/lock_limit.c vfio/pci.c vfio/vfio.c)
target_link_libraries(weft_transport PUBLIC weft_base weft_protocol)
