/* Finds the slowest of all that holds a loop back: its schedule, its ports, and what its iterations wait for.
 */
#include "compiler/hls/schedule/pace.h"

#include "compiler/hls/schedule/plan.h"

static void slow_to(struct pace *pace, unsigned interval, const char *limit) {
    if (interval > pace->interval) {
        pace->interval = interval;
        pace->limit = limit;
    }
}

static void add_ports(struct pace *pace, struct map *requests, const struct hyperblock *hyperblock) {
    for (unsigned i = 0; i < hyperblock->segment_count; i++)
        EACH (struct request, request, hyperblock->segments[i].requests) {
            size_t count = map_get(requests, request->port) + 1;
            map_set(requests, request->port, count);
            if (count > pace->interval)
                slow_to(pace, count,
                        format_text("the %zu requests that share %s", count, request->port->name));
        }
}

static void add_waits(struct pace *pace, const struct pipeline_loop *loop) {
    const struct hyperblock *body = loop->first;
    slow_to(pace, loop->interval, loop->limit);
    if (loop->again->time.segment)
        slow_to(pace, cycles_between(body, 0, loop->again->time) + 1,
                "an access on the way to the loop's condition");
    for (unsigned i = 0; i < body->segment_count; i++) {
        const struct exclusion *rule = &body->segments[i].exclusion;
        if (rule->most)
            slow_to(pace, cycles_between(body, i, rule->end) / rule->most + 1, rule->reason);
    }
    unsigned last = body->segment_count - 1;
    if (loop->most_iterations)
        slow_to(pace,
                cycles_between(body, 0, (struct time){last, body->segments[last].stages, 0}) /
                        loop->most_iterations +
                    1,
                "its hint");
}

struct pace *find_paces(const struct pipeline *pipeline) {
    struct pace *paces = allocate(pipeline->loops.count + 1, sizeof *paces);
    struct map *requests = allocate(pipeline->loops.count + 1, sizeof *requests);
    EACH (struct pipeline_loop, loop, pipeline->loops) {
        paces[loop->id] = (struct pace){.interval = 1, .limit = "nothing"};
        if (loop->pipelined)
            add_waits(&paces[loop->id], loop);
        else
            slow_to(&paces[loop->id], pipeline->sharing, "the operators that it shares to fit the budget");
    }
    EACH (struct hyperblock, hyperblock, pipeline->hyperblocks)
        if (hyperblock->loop) {
            paces[hyperblock->loop->id].depth += depth_of(hyperblock);
            add_ports(&paces[hyperblock->loop->id], &requests[hyperblock->loop->id], hyperblock);
        }
    EACH (struct pipeline_loop, loop, pipeline->loops)
        if (pipeline->is_task && !loop->pipelined)
            paces[loop->id] = (struct pace){paces[loop->id].depth, 0,
                                            loop->last->entrance == OUT_OF_FORK ? "the processes inside it"
                                                                                : "the loop inside it"};
    return paces;
}
