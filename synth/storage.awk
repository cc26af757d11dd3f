# Reads Yosys's dump of storage cells, then its log, and prints where each memory went.
# Fails on a latch, on a register of `large_register` bits or more, and on a memory of `large` bits or more
# in flip-flops or, with `needs_blocks`, anywhere but in block RAM.
# Up to 64 words, the depth of one LUT, a memory is not large: it would waste most of a block.

function unescape(name) {
    sub(/^\\/, "", name)
    return name
}

# An instance's module is named TYPE$PATH.
function path(name) {
    sub(/^[^$.]*\$/, "", name)
    return name
}

function refuse(message) {
    if (!refused[message]++)
        print "error: " message
    failed = 1
}

FILENAME == ARGV[1] {
    if ($1 == "module") {
        module = unescape($NF)  # newer versions give a number, and the name in a comment after it
    } else if ($1 == "cell") {
        type = $2
    } else if ($1 == "parameter") {
        parameter[unescape($(NF - 1))] = $NF
    } else if ($1 == "connect" && $2 == "\\Q") {
        signal = path(module) "." unescape($3 == "{" ? $4 : $3)
        if (type !~ /dff/)
            refuse(signal " is a latch")
        else if (parameter["WIDTH"] >= large_register)
            refuse(signal " is " parameter["WIDTH"] " flip-flops, not a memory")
    } else if ($1 == "end" && type == "$mem_v2") {
        name = parameter["MEMID"]
        gsub(/["\\]/, "", name)
        name = module "." name
        if (parameter["WR_PORTS"] > 0 || parameter["SIZE"] * parameter["WIDTH"] >= large)
            memories[++count] = name  # and not a small table of constants
        words[name] = parameter["SIZE"]
        width[name] = parameter["WIDTH"]
        type = ""
    }
    next
}

/^mapping memory .* via / {
    home[$3] = $5 ~ /BLOCKRAM/ ? "block RAM" : "LUT RAM"
}

END {
    by_place = "sort -b -k1,1 -k6"
    for (i = 1; i <= count; i++) {
        name = memories[i]
        place = name in home ? home[name] : "flip-flops"
        printf "%-10s %6d x %-4d %s\n", place, words[name], width[name], path(name) | by_place
        is_misplaced = needs_blocks ? place != "block RAM" : place == "flip-flops"
        if (is_misplaced && words[name] > 64 && words[name] * width[name] >= large)
            refuse(path(name) " is in " place)
    }
    close(by_place)
    if (!failed)
        print "No latch, and every large memory is in " (needs_blocks ? "block RAM." : "RAM.")
    exit failed
}
