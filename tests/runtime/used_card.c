/* The linker puts this in the place of weft_sim_open. */
#include "tests/runtime/used_card.h"

#include "tests/support/check.h"
#include "transport/transport.h"

#include <string.h>

enum {
    USED_BYTES = 16 << 20
};

struct weft_transport *used_card;

struct weft_transport *__real_weft_sim_open(struct weft_message *error);

struct weft_transport *__wrap_weft_sim_open(struct weft_message *error) {
    used_card = __real_weft_sim_open(error);
    assert_non_null(used_card);
    memset((char *)used_card->memory, SECRET, USED_BYTES);
    used_card->memory = NULL;
    return used_card;
}
