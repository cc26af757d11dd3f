# Packages the sources as a component.
create_project -force scale ./project -part any_part
add_files -norecurse [glob hdl/*.v hdl/*.sv]
set_property used_in_synthesis false [get_files -filter {NAME =~ *hollow* && FILE_TYPE == Verilog}]
set_property verilog_define {MODE=5} [current_fileset]
create_ip -name ila -vendor xilinx.com -library ip -version 6.2 -module_name probes
set_property -dict [list CONFIG.C_PROBE0_WIDTH {8}] [get_ips probes]
generate_target all [get_files probes.xci]
update_compile_order -fileset sources_1
ipx::package_project -root_dir ./packaged -vendor example.org -library kernels -import_files -set_current false
ipx::edit_ip_in_project -upgrade true -name editing -directory ./packaged ./packaged/component.xml
set core [ipx::current_core]
set_property value 3 [ipx::get_user_parameters GAIN -of_objects $core]
foreach parameter [ipx::get_user_parameters] {
    ipx::remove_user_parameter [get_property NAME $parameter] $core
}
foreach bus {s_axi_control m_axi loop_in loop_out} {
    ipx::associate_bus_interfaces -busif $bus -clock ap_clk $core
}
set block [::ipx::add_address_block -quiet reg0 [::ipx::add_memory_map -quiet s_axi_control $core]]
foreach {name offset bits} {CTRL 0 32 gain_1 0x10 32 gain_2 0x14 32 data 0x18 64 seed 0x24 64} {
    set_property -dict [list address_offset $offset size $bits] [ipx::add_register $name $block]
}
set_property value m_axi [ipx::add_register_parameter ASSOCIATED_BUSIF [ipx::get_registers data -of $block]]
ipx::save_core $core
close_project -delete
