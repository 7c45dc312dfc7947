<robot name="gripper">
  <link name="base">
    <inertial><mass value="3"/><inertia ixx="0.02" iyy="0.02" izz="0.03" ixy="0" ixz="0" iyz="0"/></inertial>
    <visual><origin xyz="0 0 0.05"/><geometry><cylinder radius="0.12" length="0.1"/></geometry></visual>
    <collision><origin xyz="0 0 0.05"/><geometry><box size="0.24 0.24 0.1"/></geometry></collision>
  </link>
  <joint name="swing" type="revolute">
    <parent link="base"/><child link="boom"/><origin xyz="0 0 0.16"/><axis xyz="0 1 0"/>
    <limit lower="-1" upper="1" effort="20" velocity="3"/><dynamics damping="0.1" friction="0.02"/>
  </joint>
  <link name="boom">
    <inertial><origin xyz="0 0 0.15" rpy="0 0.1 0"/><mass value="1"/><inertia ixx="0.008" iyy="0.008" izz="0.001" ixy="0" ixz="0.0002" iyz="0"/></inertial>
    <collision><origin xyz="0 0 0.15"/><geometry><cylinder radius="0.03" length="0.3"/></geometry></collision>
  </link>
  <joint name="wrist" type="fixed"><parent link="boom"/><child link="palm"/><origin xyz="0 0 0.32" rpy="0 0 0.5"/></joint>
  <link name="palm">
    <inertial><mass value="0.2"/><inertia ixx="0.0001" iyy="0.0001" izz="0.0001" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><geometry><sphere radius="0.03"/></geometry></collision>
  </link>
  <joint name="finger" type="prismatic">
    <parent link="palm"/><child link="left"/><origin xyz="0 0.02 0.07"/><axis xyz="0 1 0"/><limit lower="0" upper="0.04" effort="10" velocity="0.2"/>
  </joint>
  <link name="left">
    <inertial><mass value="0.1"/><inertia ixx="0.00004" iyy="0.00004" izz="0.00001" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><geometry><box size="0.02 0.02 0.06"/></geometry></collision>
  </link>
  <joint name="thumb" type="prismatic">
    <parent link="palm"/><child link="right"/><origin xyz="0 -0.02 0.07"/><axis xyz="0 -1 0"/><limit lower="0" upper="0.04" effort="10" velocity="0.2"/>
    <mimic joint="finger"/>
  </joint>
  <link name="right">
    <inertial><mass value="0.1"/><inertia ixx="0.00004" iyy="0.00004" izz="0.00001" ixy="0" ixz="0" iyz="0"/></inertial>
    <collision><geometry><box size="0.02 0.02 0.06"/></geometry></collision>
  </link>
</robot>
