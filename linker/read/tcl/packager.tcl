# The ipx:: commands, which describe a component, and package_xo. A component is written as a component.xml.
namespace eval packager {
    variable current ""
    # The component.xml of each component that this script knows, and its handle.
    variable by_path {}

    proc current {} {
        variable current
        expr {$current ne "" ? $current : [error "no component is open; call ipx::package_project first"]}
    }

    proc open_component {path} {
        variable by_path
        set path [files::absolute $path]
        if {![dict exists $by_path $path]} {
            files::contents $path
            dict set by_path $path [set component [objects::create component [file tail [file dirname $path]] ""]]
            objects::put $component root_directory [file dirname $path]
        }
        variable current [dict get $by_path $path]
    }

    # Takes the current project's sources, with all that they include.
    proc take_sources {component} {
        set files {}
        foreach path [set pending [project::sources]] {
            set type [objects::get $path file_type]
            set is_header [expr {[string match -nocase *header $type] || [file extension $path] in {.vh .svh .h .inc}}]
            dict set files $path [expr {$is_header && ![objects::is $path is_global_include 0]}]
        }
        while {[llength $pending]} {
            set pending [lassign $pending path]
            foreach {-> name} [regexp -all -inline {`include\s*"([^"\n]+)"} [files::contents $path]] {
                foreach folder [list [file dirname $path] {*}[objects::get sources_1 include_dirs]] {
                    set header [files::absolute [file join $folder $name]]
                    if {[file isfile [files::readable $header]]} {
                        if {![dict exists $files $header]} {
                            dict set files $header 1
                            lappend pending $header
                        }
                        break
                    }
                }
            }
        }
        objects::put $component files $files
        foreach property {top verilog_define generic} {
            objects::put $component $property [objects::get sources_1 $property]
        }
    }

    proc common_folder {paths} {
        set folder [file dirname [lindex $paths 0]]
        foreach path $paths {
            while {![files::is_within $path $folder]} {
                set folder [file dirname $folder]
            }
        }
        return [string trimright $folder /]
    }

    # A file that an earlier packaging imported may be replaced.
    proc would_be_lost {root name source} {
        if {[files::readable $root/$name] ne "$root/$name" || [files::contents $root/$name] eq [files::contents $source]} {
            return 0
        }
        set is_listed 0
        if {[file exists $root/component.xml]} {
            set channel [open $root/component.xml]
            set is_listed [expr {[string first >[xml_text $name]< [read $channel]] >= 0}]
            close $channel
        }
        expr {!$is_listed}
    }

    # Copies the files that lie outside the component into it. They keep their arrangement, for their includes.
    proc file_elements {component} {
        set root [objects::get $component root_directory]
        set files [objects::get $component files]
        foreach group [objects::children $component file_group] {
            if {![regexp -nocase {sim|test|gui|doc} [objects::get $group name]]} {
                foreach file [objects::children $group file] {
                    dict set files [files::absolute [file join $root [objects::get $file name]]] 0
                }
            }
        }
        set common [common_folder [lsearch -all -inline -not -glob [dict keys $files] *.xci]]
        lmap {path is_header} $files {
            if {[string tolower [file extension $path]] in {.xdc .tcl .ucf}} continue
            if {[files::is_within $path $root]} {
                set name [string range $path [string length $root/] end]
            } else {
                set is_core [string match *.xci $path]
                set name [expr {$is_core ? "ip/[file tail $path]" : "src[string range $path [string length $common] end]"}]
                if {[would_be_lost $root $name $path]} {
                    error "packaging [files::shown $path] would overwrite [files::shown $root/$name]"
                }
                files::copy $path $root/$name
            }
            set library [objects::get $path library]
            branch file [leaf name $name] [expr {$is_header ? [leaf isIncludeFile true] : ""}] \
                [expr {$library ne "" ? [leaf logicalName $library] : ""}]
        }
    }

    proc parameter_elements {parent class} {
        branch parameters {*}[lmap parameter [objects::children $parent $class] {
            branch parameter [leaf name [objects::get $parameter name]] [leaf value [objects::get $parameter value]]
        }]
    }

    proc memory_map_element {map} {
        set blocks [lmap block [objects::children $map address_block] {
            branch addressBlock [leaf baseAddress [objects::get $block base_address 0]] \
                {*}[lmap register [objects::children $block register] {
                    branch register [leaf name [objects::get $register name]] \
                        [leaf addressOffset [objects::get $register address_offset 0]] \
                        [leaf size [objects::get $register size 32]] [parameter_elements $register register_parameter]
                }]
        }]
        branch memoryMap [leaf name [objects::get $map name]] {*}$blocks
    }

    proc model_parameter_elements {component} {
        set values {}
        foreach setting [objects::get $component generic] {
            dict set values {*}[lrange [regexp -inline {^([^=]*)=?(.*)} $setting] 1 2]
        }
        foreach parameter [concat {*}[lmap class {hdl_parameter user_parameter} {objects::children $component $class}]] {
            if {[objects::get $parameter value] ne ""} {
                dict set values [objects::get $parameter name] [objects::get $parameter value]
            }
        }
        lmap {name value} $values {
            set format [expr {[string is entier -strict $value] ? "long" : [string is double -strict $value] ? "float" :
                              $value in {true false} ? "bool" : [regexp {^\d*'[sS]?[bodhBODH]\w+$} $value] ? "verilog" :
                              "string"}]
            branch modelParameter [leaf name $name] [leaf value $value " spirit:format=\"$format\""]
        }
    }

    proc protocol_element {component} {
        if {![regexp {ctrl_protocol\s+(\w+)} [objects::get $component vitis_drc] -> protocol]} {
            return ""
        }
        branch vendorExtensions "<xilinx:tag xilinx:name=\"ctrl_protocol\">$protocol</xilinx:tag>\n"
    }

    proc save {component} {
        set path [objects::get $component root_directory]/component.xml
        if {![objects::is $component is_packaged_here 0]} {
            foreach class {memory_map hdl_parameter user_parameter file_group} {
                if {[llength [objects::children $component $class]] || [protocol_element $component] ne ""} {
                    error "Weft cannot change [files::shown $path], which this script did not package; package its\
                           sources in the same script"
                }
            }
            return
        }
        set defines [lmap definition [objects::get $component verilog_define] {
            lassign [regexp -inline {^([^=]*)=?(.*)} $definition] -> name value
            branch define [leaf name $name] [leaf value $value]
        }]
        files::write $path [document component \
            {*}[lmap part {vendor library name version} {leaf $part [objects::get $component $part]}] \
            [branch busInterfaces {*}[lmap bus [objects::children $component bus_interface] {
                branch busInterface [leaf name [objects::get $bus name]] [parameter_elements $bus bus_parameter]
            }]] \
            [branch memoryMaps {*}[lmap map [objects::children $component memory_map] {memory_map_element $map}]] \
            [branch model [branch views [branch view [leaf name synthesis] [leaf modelName [objects::get $component top]]]] \
                 [branch modelParameters {*}[model_parameter_elements $component]]] \
            [branch fileSets [branch fileSet [leaf name synthesis] {*}[file_elements $component] {*}$defines]] \
            [protocol_element $component]]
        made component $path
    }

    # Most ipx:: commands add, get or remove a child of some class. Vivado infers many of those from the RTL, so one
    # that is asked for by its name exists from then on.
    proc edit {command words} {
        set operands [take_options $words {of_objects filter type}]
        if {[regexp {^add_(\w+)$} $command -> class]} {
            objects::child [lindex $operands end] $class [lindex $operands 0]
        } elseif {[regexp {^remove_all_(\w+)$} $command -> class]} {
            lmap handle [objects::children [lindex $operands end] $class] {objects::remove $handle}
        } elseif {[regexp {^remove_(\w+)$} $command -> class]} {
            # The module keeps a parameter that its component no longer offers.
            foreach handle [objects::children [lindex $operands end] $class [lindex $operands 0]] {
                if {[string match *r_parameter $class] && [objects::get $handle value] ne ""} continue
                objects::remove $handle
            }
        } elseif {[regexp {^get_(\w+[^s])s?$} $command -> class]} {
            set pattern [expr {[llength $operands] ? [lindex $operands 0] : "*"}]
            set found [lmap parent [option_or of_objects [expr {[llength $operands] > 1 ? [lindex $operands end] : [current]}]] {
                expr {[regexp {[*?]} $pattern] ? [objects::children $parent $class $pattern] :
                                                 [objects::child $parent $class $pattern]}
            }]
            project::filtered [concat {*}$found] [option_or filter ""]
        } else {
            error "ipx::$command is not among the commands for packaging that Weft has"
        }
    }
}

provide ipx::package_project args {
    take_options $args {root_dir vendor library name version taxonomy set_current module component}
    set component [objects::create component [option_or name [objects::get sources_1 top]] ""]
    set root [files::absolute [option_or root_dir .]]
    foreach {property value} [list root_directory $root vendor [option_or vendor user.org] version [option_or version 1.0] \
                                  library [option_or library user] is_packaged_here 1] {
        objects::put $component $property $value
    }
    dict set packager::by_path $root/component.xml $component
    packager::take_sources $component
    if {![dict size [objects::get $component files]]} {
        error "the project has no sources to package; add some by add_files"
    }
    packager::save $component
    set packager::current $component
}

foreach name {ipx::edit_ip_in_project ipx::open_core ipx::open_ipxact_file} {
    provide $name args {
        packager::open_component [lindex [take_options $args {upgrade name directory set_current}] 0]
    }
}

provide ipx::current_core args {
    if {[string match *.xml [lindex $args end]]} {
        packager::open_component [lindex $args end]
    }
    packager::current
}

provide ipx::merge_project_changes args {
    if {[objects::is [packager::current] is_packaged_here 0]} {
        packager::take_sources [packager::current]
    }
}

provide ipx::save_core args {
    set operands [take_options $args]
    packager::save [expr {[llength $operands] ? [lindex $operands 0] : [packager::current]}]
}

provide ipx::associate_bus_interfaces args {
    take_options $args {busif clock reset}
    foreach name [split [option_or busif ""] :] {
        objects::child [packager::current] bus_interface $name
        set clock [objects::child [packager::current] bus_interface [option_or clock ap_clk]]
        set buses [objects::child $clock bus_parameter ASSOCIATED_BUSIF]
        objects::put $buses value [string trimleft [objects::get $buses value]:$name :]
    }
}

# The linker finds a kernel's ports in its RTL, and the rest concerns Vivado's windows and catalogue.
ignore ipx::archive_core ipx::check_integrity ipx::create_default_gui_files ipx::create_xgui_files \
    ipx::infer_bus_interface ipx::infer_bus_interfaces ipx::infer_user_parameters ipx::move_temp_component_back \
    ipx::unload_core ipx::update_checksums ipx::update_dependency ipx::update_source_project_archive \
    ipgui::add_group ipgui::add_page ipgui::add_param ipgui::get_groupspec ipgui::get_guiparamspec ipgui::get_pagespec \
    ipgui::move_group ipgui::move_param ipgui::remove_page ipgui::remove_param

provide package_xo args {
    take_options $args {xo_path kernel_name ip_directory kernel_xml kernel_files kernel_json ctrl_protocol
                        output_kernel_xml design_xml parent_ip_directory}
    foreach name {xo_path kernel_name ip_directory} {
        if {![info exists option($name)]} {
            error "package_xo needs -$name"
        }
    }
    set archive [file rootname $option(xo_path)].xo
    files::allow_output $archive PK*
    set command [list $::weft package -o [files::writable $archive] --kernel $option(kernel_name)]
    if {[info exists option(kernel_xml)]} {
        lappend command --kernel-xml [files::readable $option(kernel_xml)]
    }
    if {[info exists option(ctrl_protocol)]} {
        lappend command --protocol $option(ctrl_protocol)
    }
    if {[info exists option(output_kernel_xml)]} {
        files::allow_output $option(output_kernel_xml) *<kernel*
        lappend command --write-kernel-xml [files::writable $option(output_kernel_xml)]
    }
    set component [files::absolute $option(ip_directory)/component.xml]
    if {[catch {exec {*}$command [files::readable $component] 2>@1} messages]} {
        error "package_xo: [string map {"error: " "" "\nchild process exited abnormally" ""} $messages]"
    }
    if {$messages ne ""} {
        puts stderr [string map [list $files::overlay {}] $messages]
    }
    made archive [files::absolute $archive]
}
