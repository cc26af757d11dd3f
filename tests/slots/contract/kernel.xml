<?xml version="1.0" encoding="UTF-8"?>
<root versionMajor="1" versionMinor="6">
  <kernel name="copier" hwControlProtocol="user_managed" interrupt="true">
    <args>
      <arg name="go" id="0" addressQualifier="0" offset="0x0" size="4" type="uint"/>
      <arg name="from" id="1" addressQualifier="1" offset="0x10" size="8" port="m_axi" type="uint*"/>
      <arg name="to" id="2" addressQualifier="1" offset="0x18" size="8" port="m_axi" type="uint*"/>
    </args>
  </kernel>
  <kernel name="staged" hwControlProtocol="ap_ctrl_chain">
    <args>
      <arg name="out" id="0" addressQualifier="1" offset="0x10" size="8" port="m_axi" type="uint*"/>
      <arg name="number" id="1" addressQualifier="0" offset="0x1c" size="4" type="uint"/>
      <arg name="delay" id="2" addressQualifier="0" offset="0x24" size="4" type="uint"/>
    </args>
  </kernel>
  <kernel name="summer" countedAutoRestart="1" mailbox="input" swReset="true">
    <args>
      <arg name="step" id="0" addressQualifier="0" offset="0x1c" size="4" type="uint"/>
    </args>
  </kernel>
  <kernel name="wide_add">
    <args>
      <arg name="a" id="0" addressQualifier="1" offset="0x10" size="8" port="m_a" type="uint*"/>
      <arg name="b" id="1" addressQualifier="1" offset="0x1c" size="8" port="m_b" type="uint*"/>
      <arg name="c" id="2" addressQualifier="1" offset="0x28" size="8" port="m_c" type="uint*"/>
      <arg name="beats" id="3" addressQualifier="0" offset="0x34" size="4" type="uint"/>
    </args>
  </kernel>
</root>
