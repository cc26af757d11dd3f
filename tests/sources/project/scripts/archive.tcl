# usage: archive.tcl ARCHIVE
source -notrace [file dirname [info script]]/component.tcl
file delete -force [lindex $argv 0] hdl
package_xo -xo_path [lindex $argv 0] -kernel_name scale -ctrl_protocol ap_ctrl_chain -ip_directory packaged \
    -output_kernel_xml scale.xml
puts "made [file exists [lindex $argv 0]], left [file exists hdl/helper.v]"
