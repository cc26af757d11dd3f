# Reads Yosys's dump of storage cells, then the sources, and fails on what Yosys takes but Vivado does not:
# a RAM with two unpacked dimensions or with structs as entries, which it builds from flip-flops, and $high and its kin.

function refuse(place, message) {
    print "error: " place ": " message
    failed = 1
}

# A file's own type hides one of that name in a package.
function is_struct(file, type) {
    if ((file, type) in struct_in)
        return struct_in[file, type]
    return type in package_struct
}

FILENAME == ARGV[1] {
    if ($1 == "attribute" && $2 == "\\src") {
        split($3, source, /[":.]/)
        place = source[2] "." source[3] ":" source[4]
        column = source[5]
    } else if ($1 == "cell") {
        is_memory = $2 == "$mem_v2"
    } else if (is_memory && $2 == "\\WR_PORTS" && $NF > 0) {
        name_column[place] = column
    }
    next
}

/^`ifdef WEFT_ASSERT/ { in_assertions = 1 }
/^`endif/ { in_assertions = 0 }

{ sub(/\/\/.*/, "") }

!in_assertions && /\$(high|low|left|right)\(/ { refuse(FILENAME ":" FNR, "Vivado lacks this function; use $bits") }

/typedef/ { in_typedef = 1; of_struct = /typedef +(struct|union)/ }
in_typedef && match($0, /[A-Za-z0-9_]+; *$/) && (!of_struct || /}/) {
    type = substr($0, RSTART, RLENGTH)
    sub(/; */, "", type)
    struct_in[FILENAME, type] = of_struct
    if (of_struct && FILENAME ~ /_pkg\.sv$/)
        package_struct[type] = 1
    in_typedef = 0
}

(FILENAME ":" FNR) in name_column {
    if (substr($0, name_column[FILENAME ":" FNR]) ~ /^[A-Za-z0-9_]+ *\[[^]]*\] *\[/)
        refuse(FILENAME ":" FNR, "this RAM has two unpacked dimensions; give each bank its own, in a generate loop")
    sub(/\(\*.*\*\)/, "")
    if (is_struct(FILENAME, $1))
        refuse(FILENAME ":" FNR, "this RAM holds structs; declare its entries as logic [$bits(" $1 ")-1:0]")
}

END { exit failed }
