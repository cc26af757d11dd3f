# Vivado's projects, as far as packaging needs them: file sets and their files.
namespace eval project {
    variable current ""
    variable hdl {.v .sv .vh .svh .h .inc .vhd .vhdl .mem .dat .hex .mif .coe .xci}

    proc create {name folder} {
        variable current [objects::create project $name "" $name]
        objects::put $current directory [files::absolute $folder]
        foreach fileset {sources_1 sim_1 constrs_1 utils_1} {
            objects::create fileset $fileset $current $fileset
            foreach file [objects::children $fileset file] {
                objects::remove $file
            }
        }
        return $current
    }

    # Scripts that only read files or create cores need no project of their own.
    proc current {} {
        variable current
        expr {$current eq "" ? [create Project .] : $current}
    }

    proc add {fileset path} {
        current
        set path [files::absolute $path]
        if {![file isfile [files::readable $path]]} {
            error "cannot add [files::shown $path]: there is no such file"
        }
        if {[objects::get $path parent] ni [list $fileset sources_1]} {
            objects::create file $path $fileset $path
        }
        return $path
    }

    proc add_all {words} {
        variable hdl
        set added {}
        set operands [take_options $words {fileset library copy_to relative_to of_objects name}]
        foreach operand $operands {
            foreach path [expr {[file exists [files::readable $operand]] ? [list $operand] : $operand}] {
                set paths [list $path]
                if {[file isdirectory [files::readable $path]]} {
                    set paths [lmap file [files::below $path [expr {[array names option nor*] eq "" ? 16 : 1}]] {
                        expr {[string tolower [file extension $file]] in $hdl ? $file : [continue]}
                    }]
                }
                foreach file $paths {
                    lappend added [add [option_or fileset sources_1] $file]
                    if {[info exists option(library)]} {
                        objects::put [lindex $added end] library $option(library)
                    }
                }
            }
        }
        return $added
    }

    proc is_for_synthesis {file} {
        expr {[objects::is $file is_enabled 1] && [objects::is $file used_in_synthesis 1] &&
              "synthesis" in [objects::get $file used_in synthesis]}
    }

    proc sources {} {
        lmap file [objects::children sources_1 file] {expr {[is_for_synthesis $file] ? $file : [continue]}}
    }

    # Takes the comparisons that scripts make, joined by && or ||.
    proc passes {handle filter} {
        foreach alternative [split [string map {|| \0} $filter] \0] {
            set holds 1
            foreach term [split [string map {&& \0} $alternative] \0] {
                if {[regexp {^[\s(]*(!?)\s*([\w.]+)[\s)]*$} $term -> negation name]} {
                    set holds [expr {$holds && [objects::is $handle [string tolower $name] 0] == ($negation eq "")}]
                    continue
                }
                if {![regexp {^[\s(]*([\w.]+)\s*(==|!=|=~|!~)\s*["\{]?(.*?)["\}]?[\s)]*$} $term -> name relation wanted]} {
                    error "the filter \"$term\" is not a comparison that Weft knows"
                }
                set pattern [string trim $wanted "\"\{\} )"]
                if {[string match -nocase $pattern [described $handle [string tolower $name]]] ==
                    [string match !* $relation]} {
                    set holds 0
                }
            }
            if {$holds} {
                return 1
            }
        }
        return 0
    }

    proc described {handle property} {
        set types {.v Verilog .sv SystemVerilog .vh {Verilog Header} .svh {Verilog Header} .vhd VHDL .xci IP .xdc XDC}
        set extension [string tolower [file extension $handle]]
        set usual [expr {$property eq "file_type" && [dict exists $types $extension] ? [dict get $types $extension] : ""}]
        objects::get $handle $property $usual
    }

    proc filtered {handles filter} {
        lmap handle $handles {expr {$filter eq "" || [passes $handle $filter] ? $handle : [continue]}}
    }
}

provide create_project args {
    lassign [take_options $args part] name folder
    project::create [expr {$name eq "" ? "Project" : $name}] [expr {$folder eq "" ? "." : $folder}]
}

provide open_project args {
    set path [lindex [take_options $args part] 0]
    set name [file rootname [file tail $path]]
    set folder [files::absolute [file dirname $path]]
    set text [files::contents $folder/$name.xpr]
    project::create $name $folder
    set places [list {$PPRDIR} $folder {$PSRCDIR} $folder/$name.srcs &amp\; &]
    foreach {-> type body} [regexp -all -inline {<FileSet [^>]*?Type="(DesignSrcs|BlockSrcs)".*?>(.*?)</FileSet>} $text] {
        foreach {-> file} [regexp -all -inline {<File Path="([^"]*)"} $body] {
            project::add sources_1 [string map $places $file]
        }
        if {$type eq "DesignSrcs" && [regexp {Name="TopModule" Val="([^"]*)"} $body -> top]} {
            objects::put sources_1 top $top
        }
    }
    project::current
}

foreach name {current_project get_projects} {
    provide $name args {
        project::current
    }
}

foreach name {add_files add_file import_files import_ip read_verilog read_vhdl read_mem read_ip} {
    provide $name args {
        project::add_all $args
    }
}

provide remove_files args {
    foreach path [concat {*}[take_options $args fileset]] {
        objects::remove [files::absolute $path]
    }
}

provide get_files args {
    set patterns [concat {*}[take_options $args {of_objects filter compile_order used_in}]]
    set parents {sources_1 sim_1 constrs_1}
    if {[option_or of_objects ""] in $parents} {
        set parents $option(of_objects)
    }
    set found {}
    foreach pattern [expr {[llength $patterns] ? $patterns : "*"}] {
        foreach parent $parents {
            lappend found {*}[objects::children $parent file */[string trimleft $pattern ./]] \
                {*}[objects::children $parent file [files::absolute $pattern]]
        }
    }
    project::filtered [lsort -unique $found] [option_or filter ""]
}

provide current_fileset args {
    project::current
    take_options $args
    expr {[info exists option(simset)] ? "sim_1" : [info exists option(constrset)] ? "constrs_1" : "sources_1"}
}

foreach name {get_filesets get_fileset} {
    provide $name args {
        objects::children [project::current] fileset {*}[take_options $args {of_objects filter}]
    }
}

provide create_fileset args {
    set name [lindex [take_options $args {define_from clone_properties}] 0]
    objects::create fileset $name [project::current] $name
}

provide version args {
    expr {"-short" in $args ? "2023.2" : "Weft's reader of packaging scripts, which follows release 2023.2"}
}

# These concern synthesis, constraints, reports or Vivado's windows, and so change nothing in a package's RTL.
ignore auto_detect_xpm check_syntax close_project config_ip_cache convert_ips create_ip_run create_run \
    current_run export_ip_user_files export_simulation generate_target get_board_parts get_msg_config get_param \
    get_parts get_runs launch_runs list_property read_xdc reorder_files report_compile_order report_ip_status \
    report_property reset_run reset_target save_project_as send_gid_msg send_msg_id set_msg_config set_param set_part \
    start_gui stop_gui synth_ip update_compile_order update_ip_catalog upgrade_ip validate_ip wait_on_run wait_on_runs \
    common::send_gid_msg common::send_msg_id
