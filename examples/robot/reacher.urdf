<?xml version="1.0"?>
<!-- A desk arm with three joints. Each inertia is that of the link's collision shape. -->
<robot name="reacher">
  <material name="slate"><color rgba="0.29 0.31 0.34 1"/></material>
  <material name="orange"><color rgba="0.96 0.55 0.16 1"/></material>
  <material name="white"><color rgba="0.93 0.93 0.93 1"/></material>

  <link name="base">
    <visual>
      <origin xyz="0 0 0.02"/>
      <geometry><cylinder radius="0.1" length="0.04"/></geometry>
      <material name="slate"/>
    </visual>
    <collision>
      <origin xyz="0 0 0.02"/>
      <geometry><cylinder radius="0.1" length="0.04"/></geometry>
    </collision>
  </link>

  <joint name="waist" type="revolute">
    <parent link="base"/>
    <child link="column"/>
    <origin xyz="0 0 0.04"/>
    <axis xyz="0 0 1"/>
    <limit lower="-3" upper="3" effort="20" velocity="3"/>
    <dynamics damping="0.1"/>
  </joint>
  <link name="column">
    <inertial>
      <origin xyz="0 0 0.08"/>
      <mass value="1.2"/>
      <inertia ixx="0.00304" iyy="0.00304" izz="0.00096" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0.08"/>
      <geometry><cylinder radius="0.04" length="0.16"/></geometry>
      <material name="white"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.16" rpy="1.5708 0 0"/>
      <geometry><cylinder radius="0.045" length="0.1"/></geometry>
      <material name="slate"/>
    </visual>
    <collision>
      <origin xyz="0 0 0.08"/>
      <geometry><cylinder radius="0.04" length="0.16"/></geometry>
    </collision>
  </link>

  <joint name="shoulder" type="revolute">
    <parent link="column"/>
    <child link="upper_arm"/>
    <origin xyz="0 0 0.16"/>
    <axis xyz="0 1 0"/>
    <limit lower="-2" upper="2" effort="20" velocity="3"/>
    <dynamics damping="0.1"/>
  </joint>
  <link name="upper_arm">
    <inertial>
      <origin xyz="0 0 0.15"/>
      <mass value="0.8"/>
      <inertia ixx="0.006167" iyy="0.006167" izz="0.000333" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0.15"/>
      <geometry><box size="0.05 0.05 0.3"/></geometry>
      <material name="orange"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.3" rpy="1.5708 0 0"/>
      <geometry><cylinder radius="0.036" length="0.07"/></geometry>
      <material name="slate"/>
    </visual>
    <collision>
      <origin xyz="0 0 0.15"/>
      <geometry><box size="0.05 0.05 0.3"/></geometry>
    </collision>
  </link>

  <joint name="elbow" type="revolute">
    <parent link="upper_arm"/>
    <child link="forearm"/>
    <origin xyz="0 0 0.3"/>
    <axis xyz="0 1 0"/>
    <limit lower="-2.5" upper="2.5" effort="10" velocity="3"/>
    <dynamics damping="0.05"/>
  </joint>
  <link name="forearm">
    <inertial>
      <origin xyz="0 0 0.125"/>
      <mass value="0.5"/>
      <inertia ixx="0.002671" iyy="0.002671" izz="0.000133" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0.125"/>
      <geometry><box size="0.04 0.04 0.25"/></geometry>
      <material name="orange"/>
    </visual>
    <collision>
      <origin xyz="0 0 0.125"/>
      <geometry><box size="0.04 0.04 0.25"/></geometry>
    </collision>
  </link>

  <joint name="tip_mount" type="fixed">
    <parent link="forearm"/>
    <child link="tip"/>
    <origin xyz="0 0 0.27"/>
  </joint>
  <link name="tip">
    <inertial>
      <mass value="0.1"/>
      <inertia ixx="0.000036" iyy="0.000036" izz="0.000036" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <geometry><sphere radius="0.03"/></geometry>
      <material name="white"/>
    </visual>
    <collision>
      <geometry><sphere radius="0.03"/></geometry>
    </collision>
  </link>
</robot>
