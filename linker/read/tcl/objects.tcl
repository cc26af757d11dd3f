# Vivado's objects: each has a class, a parent and properties. A script holds one by its handle.
namespace eval objects {
    variable all {}
    variable count 0

    # Files, file sets and cores go by their names, as scripts expect. An object of the same handle is replaced.
    proc create {class name parent {handle ""}} {
        variable all
        variable count
        if {$handle eq ""} {
            set handle ${class}_[incr count]
        }
        dict set all $handle [dict create class $class name $name parent $parent]
        return $handle
    }

    proc get {handle property {fallback ""}} {
        variable all
        expr {[dict exists $all $handle $property] ? [dict get $all $handle $property] : $fallback}
    }

    proc is {handle property fallback} {
        string is true -strict [get $handle $property $fallback]
    }

    proc put {handle property value} {
        variable all
        dict set all $handle $property $value
    }

    proc properties {handle pattern} {
        variable all
        dict filter [dict get $all $handle] key $pattern
    }

    proc remove {handle} {
        variable all
        dict unset all $handle
    }

    proc children {parent class {pattern *}} {
        variable all
        dict keys [dict filter $all script {handle object} {
            expr {[dict get $object parent] eq $parent && [dict get $object class] eq $class &&
                  [string match -nocase $pattern [dict get $object name]]}
        }]
    }

    # The child of that name, which is made if there is none.
    proc child {parent class name} {
        set found [children $parent $class $name]
        expr {[llength $found] ? [lindex $found 0] : [create $class $name $parent]}
    }

    # The handles in a command's operands, each of which may be a list.
    proc named {operands} {
        variable all
        concat {*}[lmap operand $operands {
            if {[dict exists $all $operand]} {
                list $operand
            } else {
                lmap handle $operand {
                    expr {[dict exists $all $handle] ? $handle : [error "there is no object $handle"]}
                }
            }
        }]
    }
}

# A value may start with a dash, so only these words are options.
provide set_property args {
    set args [lsearch -all -inline -not -regexp $args {^-(quiet|verbose|name|value|objects?)$}]
    set position [lsearch -exact $args -dict]
    if {$position < 0} {
        set settings [lrange $args 0 1]
        set position 0
    } else {
        set settings [lindex $args $position+1]
    }
    foreach handle [objects::named [lreplace $args $position $position+1]] {
        foreach {property value} $settings {
            objects::put $handle [string tolower $property] $value
            # A core's parameter keeps its spelling.
            objects::put $handle spelling:[string tolower $property] $property
        }
        if {[objects::get $handle class] eq "ip"} {
            cores::write $handle
        }
    }
}

provide get_property args {
    set handles [lassign [take_options $args] property]
    set values [lmap handle [objects::named $handles] {objects::get $handle [string tolower $property]}]
    expr {[llength $values] == 1 ? [lindex $values 0] : $values}
}

provide reset_property {property args} {
    foreach handle [objects::named $args] {
        objects::put $handle [string tolower $property] ""
    }
}

proc xml_text {text} {
    string map {& &amp; < &lt; > &gt; \" &quot;} $text
}

# An element of IP-XACT, with text in it or with other elements.
proc leaf {name text {attributes ""}} {
    return "<spirit:$name$attributes>[xml_text $text]</spirit:$name>\n"
}

proc branch {name args} {
    return "<spirit:$name>\n[join $args {}]</spirit:$name>\n"
}

proc document {root args} {
    string cat {<?xml version="1.0" encoding="UTF-8"?>} "\n<spirit:$root xmlns:xilinx=\"http://www.xilinx.com\"" \
        { xmlns:spirit="http://www.spiritconsortium.org/XMLSchema/SPIRIT/1685-2009">} \n {*}$args "</spirit:$root>\n"
}
