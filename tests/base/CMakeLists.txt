foreach(topic files process text)
  weft_add_cmocka_test(base_${topic} SOURCES test_${topic}.c LIBRARIES weft_text weft_test_support TIMEOUT 120)
endforeach()
