<?xml version="1.0" encoding="UTF-8"?>
<root versionMajor="1" versionMinor="6">
  <kernel name="lookup" hwControlProtocol="ap_ctrl_hs">
    <ports>
      <port name="s_axi" mode="slave" dataWidth="32"/>
      <port name="m_axi" mode="master" dataWidth="32"/>
    </ports>
    <args>
      <arg name="résultat" id="0" addressQualifier="1" port="m_axi" size="0x8" offset="0x10" type="uint*"/>
      <arg name="wanted" id="1" addressQualifier="0" port="s_axi" size="0x4" offset="0x1c" type="uint"/>
    </args>
  </kernel>
</root>
