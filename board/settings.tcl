# Gathers a card's settings into the arrays `card` and `device`: the defaults, then its own card.tcl.

proc read_text {path} {
    set file [open $path]
    set text [read $file]
    close $file
    return $text
}

# The files that a sources.txt names, in order.
proc listed_sources {folder} {
    set sources {}
    foreach line [split [read_text $folder/sources.txt] \n] {
        set name [string trim [regsub {#.*} $line {}]]
        if {$name ne ""} {
            lappend sources $folder/$name
        }
    }
    return $sources
}

# The parameters of a shape in rtl/shapes.tsv, as names and values.
proc named_shape {rtl name} {
    set rows [lassign [split [string trim [read_text $rtl/shapes.tsv]] \n] heading]
    set row [lsearch -inline -exact -index 0 $rows $name]
    if {$row eq ""} {
        error "card(shape) is \"$name\", which is not one of: [lsearch -all -inline -index 0 -subindices $rows *]"
    }
    set last [expr {[lsearch $heading LUTs] - 1}]
    foreach parameter [lrange $heading 1 $last] value [lrange $row 1 $last] {
        lappend parameters $parameter $value
    }
    return $parameters
}

proc load_settings {card_folder protocol_package rtl} {
    global card device protocol
    foreach {- name digits} [regexp -all -inline {(\w+) = 32'h(\w+);} [read_text $protocol_package]] {
        set protocol($name) 0x$digits
    }
    array set card [list vendor_id $protocol(PCI_VENDOR) device_id $protocol(PCI_DEVICE) ip_properties {} region {} \
        shape default]
    set top [read_text $rtl/weft_top.sv]
    foreach name {MemoryPages ClockKhz} {
        if {![regexp "parameter int $name = (\\d+)" $top - device($name)]} {
            error "found no default for $name in $rtl/weft_top.sv"
        }
    }
    set required {family part hard_ip link_lanes stream_bits flash_megabytes flash_address}
    set known(card) [concat $required [array names card]]
    set known(device) [concat [array names device] [dict keys [named_shape $rtl default]]]

    set path $card_folder/card.tcl
    source -encoding utf-8 $path

    foreach group {card device} {
        foreach name [array names $group] {
            if {$name ni $known($group)} {
                error "$path sets ${group}($name), which is not one of: [lsort $known($group)]"
            }
        }
    }
    foreach name $required {
        if {![info exists card($name)]} {
            error "$path must set card($name)"
        }
    }

    array set device [dict merge [named_shape $rtl $card(shape)] [array get device]]
    set device(Region) [expr {$card(region) ne ""}]
    if {$device(Region)} {
        set card(region) [file join $card_folder $card(region)]
        if {![file exists $card(region)/weft_region.sv]} {
            error "card(region) in $path must be a folder that `weft link --card` wrote"
        }
    }
}

# Hands the settings to the RTL.
proc write_card_package {path link_mhz} {
    global card device
    # 50 ms: no less than the longest time that a hard IP may take, by default, to give up a read's tag.
    set values [list LinkLanes $card(link_lanes) StreamBits $card(stream_bits) \
        ReadTimeoutCycles [expr {$link_mhz * 50000}] {*}[array get device]]
    set file [open $path w]
    puts $file "// Generated from the card's card.tcl.\npackage weft_card_pkg;"
    foreach {name value} $values {
        puts $file "  localparam int unsigned $name = [expr {$value}];"
    }
    puts $file "endpackage"
    close $file
}
