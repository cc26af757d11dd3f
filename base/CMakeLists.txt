find_path(WEFT_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_library(weft_base STATIC array.c bytes.c cache.c files.c folders.c library.c message.c output.c paths.c
            process.c settings.c shape.c size.c status_line.c supervisor.c thread.c)
target_include_directories(weft_base SYSTEM PRIVATE "${WEFT_XXHASH_INCLUDE_DIR}" "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(weft_base PUBLIC m ${CMAKE_DL_LIBS} Threads::Threads)

# For Weft's programs alone: libweft.so brings no other library into its host.
find_package(ICU REQUIRED COMPONENTS i18n uc)
find_package(LibXml2 REQUIRED)
add_library(weft_text STATIC text.c xml_writer.c)
target_link_libraries(weft_text PUBLIC weft_base PRIVATE ICU::i18n ICU::uc LibXml2::LibXml2)
