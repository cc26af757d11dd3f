# The vendor's cores that a script creates. Each is written as an .xci, which the linker makes a model from.
namespace eval cores {
    proc write {core} {
        set values [lmap {property value} [objects::properties $core config.*] {
            set name [string range [objects::get $core spelling:$property] [string length CONFIG.] end]
            leaf configurableElementValue $value " spirit:referenceId=\"PARAM_VALUE.[xml_text $name]\""
        }]
        set reference [lmap part {vendor library name version} value [split [objects::get $core ipdef] :] {
            string cat "spirit:$part=\"[xml_text $value]\""
        }]
        files::write [objects::get $core ip_file] [document design [branch componentInstances [branch componentInstance \
            [leaf instanceName $core] "<spirit:componentRef [join $reference]/>\n" \
            [branch configurableElementValues {*}$values]]]]
    }
}

provide create_ip args {
    take_options $args {name vendor library version module_name dir vlnv revision}
    set vlnv [option_or vlnv [join [list [option_or vendor xilinx.com] [option_or library ip] [option_or name ""] \
                                        [option_or version ""]] :]]
    if {[lindex [split $vlnv :] 2] eq "" || ![info exists option(module_name)]} {
        error "create_ip needs -module_name, and -name or -vlnv"
    }
    set project [project::current]
    set name $option(module_name)
    set core [objects::create ip $name "" $name]
    set folder [files::absolute [option_or dir [objects::get $project directory]/$project.srcs/sources_1/ip]/$name]
    objects::put $core ipdef $vlnv
    objects::put $core ip_dir $folder
    objects::put $core ip_file $folder/$name.xci
    cores::write $core
    made core $folder/$name.xci
    project::add sources_1 $folder/$name.xci
}

provide get_ips args {
    set patterns [concat {*}[take_options $args {of_objects filter}]]
    set found [lmap pattern [expr {[llength $patterns] ? $patterns : "*"}] {objects::children "" ip $pattern}]
    project::filtered [concat {*}$found] [option_or filter ""]
}

provide open_example_project args {
    error "open_example_project has Vivado generate a core's example, whose RTL Weft does not have; package the\
           sources that it generates"
}
