# Runs a user's packaging script in a safe interpreter, which has Vivado's commands for packaging and no others.
#
# usage: tclsh main.tcl WEFT WORKSPACE keep|discard SCRIPT [ARGUMENT...]
#
# What the script writes goes to WORKSPACE. With `keep` it is copied to its place once the script has ended well. The
# archives, components and cores that it made are listed in WORKSPACE/products.
package require Tcl 8.6
encoding system utf-8

# Defines a command of the script's interpreter.
proc provide {name parameters body} {
    set own ::provided_[string map {: _} $name]
    proc $own $parameters $body
    interp alias user $name {} $own
}

proc ignore {args} {
    foreach name $args {
        provide $name args {}
    }
}

# Parts a command's words into options, which go into the array `option`, and operands, which are returned. Those in
# `valued` take a value. As in Vivado, the start of an option's name is enough.
proc take_options {words {valued {}}} {
    upvar 1 option option
    array set option {}
    set operands {}
    while {[llength $words]} {
        set words [lassign $words word]
        if {![regexp {^-([a-zA-Z_]\w*)$} $word -> name]} {
            lappend operands $word
        } elseif {[set whole [lsearch -inline -glob $valued [string tolower $name]*]] ne ""} {
            set words [lassign $words option($whole)]
        } else {
            set option([string tolower $name]) 1
        }
    }
    return $operands
}

proc option_or {name fallback} {
    upvar 1 option option
    expr {[info exists option($name)] ? $option($name) : $fallback}
}

proc made {kind path} {
    dict set ::products $path $kind
}

proc fail {message} {
    puts stderr $message
    exit 1
}

proc finish {status} {
    if {$status != 0} {
        fail "$::script ended with the status $status"
    }
    if {![dict size $::products]} {
        fail "$::script ended with no package_xo, ipx::package_project or create_ip"
    }
    # Closes the script's files.
    foreach channel [interp eval user {chan names}] {
        catch {interp eval user [list flush $channel]}
    }
    if {$::mode eq "keep" && [catch files::keep problem]} {
        fail $problem
    }
    set list [open $::workspace/products w]
    dict for {path kind} $::products {
        if {[file exists [files::readable $path]]} {
            puts $list "$kind [files::readable $path]"
        }
    }
    close $list
    exit 0
}

set arguments [lassign $argv weft workspace mode script]
set products {}
interp create -safe user
foreach part {files objects project cores packager} {
    source [file join [file dirname [info script]] $part.tcl]
}

provide exit {{status 0}} {
    finish $status
}
interp alias user quit user exit

provide unknown {name args} {
    if {[regexp {^(?:::)?ipx::(\w+)$} $name -> command]} {
        return [packager::edit $command $args]
    }
    # Vivado leaves the index of a bus as it is.
    if {[regexp {^(\d+(:\d+)?|\*)$} $name]} {
        return \[$name\]
    }
    if {[string match *_bd_* $name]} {
        error "$name builds a block design, which only Vivado can turn into RTL; package the Verilog that it generates"
    }
    error "$name is not among the commands for packaging that Weft has"
}

interp share {} stdout user
interp share {} stderr user
interp eval user [list array set env [array get env]]
interp eval user [list array set tcl_platform [array get tcl_platform]]
foreach {name value} [list argv0 $script argv $arguments argc [llength $arguments]] {
    interp eval user [list set $name $value]
}
if {[catch {interp eval user [list source $script]} message details]} {
    set place $script
    regexp {\(file "([^\n]*)" line (\d+)\)} [dict get $details -errorinfo] -> file line
    if {[info exists line]} {
        set place [files::shown $file]:$line
    }
    fail "$place: [string map [list $files::overlay {}] $message]"
}
finish 0
