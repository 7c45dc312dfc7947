<robot name="rock"><link name="rock">
  <inertial><origin xyz="0.25 0.07 0.07"/><mass value="2"/><inertia ixx="0.02" iyy="0.08" izz="0.08" ixy="0" ixz="0" iyz="0"/></inertial>
  <visual><geometry><mesh filename="wedge.dae"/></geometry></visual>
  <collision><geometry><mesh filename="pieces.obj"/></geometry></collision>
</link></robot>
