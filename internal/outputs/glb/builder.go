package glb

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/lsd/lsd/internal/pictures/appearance"
	"github.com/lsd/lsd/pkg/fault"
	"github.com/lsd/lsd/pkg/scene"
)

const (
	roughness = 0.7
	nearPlane = 0.05 // metres
)

// builder turns a timeline into a glTF document and its binary buffer.
type builder struct {
	container
	up        scene.Axis
	clip      animation
	end       float32 // the clip's duration, in seconds
	model     *appearance.Model
	geometry  map[int32]*primitive // by the model's mesh; nil for one with no area
	materials map[value]int        // by colour, the materials that are not animated
	meshes    map[[2]int]int       // by the model's mesh and material
	roots     []int                // the nodes that have no parent
}

func (b *builder) build(t *timeline, firstTick int64) error {
	b.model = t.model
	b.geometry, b.materials, b.meshes = map[int32]*primitive{}, map[value]int{}, map[[2]int]int{}
	b.clip.Name = cmp.Or(t.bundle.Name, "run")
	b.end = t.step.to
	for i := range t.objects {
		if err := b.addObject(t.bundle, &t.objects[i]); err != nil {
			return err
		}
	}
	for _, e := range t.entities.all {
		n := b.addScaledNode(e.name(), &e.pose, &e.scale)
		n.Extras = identity{Member: e.style.Table, OID: e.key.OID()}
		if err := b.setMesh(n, e.style.Mesh, &track{current: linear(e.style.Color)}); err != nil {
			return err
		}
	}
	for i := range t.cameras {
		c := &t.cameras[i]
		n := b.addNode(c.Name, &c.pose)
		n.Camera = new(push(&b.doc.Cameras, cameraEntry{c.Name, "perspective", perspective{c.FovDeg * math.Pi / 180, nearPlane}}))
	}
	for i := range t.lights {
		b.addLight(&t.lights[i], appearance.LightField(i))
	}
	all := sceneEntry{Name: t.bundle.Name, Nodes: b.roots, Extras: timing{t.bundle.Rate.Hz(), firstTick}}
	b.doc.Asset, b.doc.Scenes = asset{"2.0", "lsd"}, []sceneEntry{all}
	if b.clip.Channels != nil {
		b.doc.Animations = []animation{b.clip}
	}
	return nil
}

// addNode adds a root node with its animated pose. The returned pointer is valid until the next node is added.
func (b *builder) addNode(name string, p *pose) *node {
	translation, rotation := p.translation.first(), p.rotation.first()
	index := push(&b.doc.Nodes, node{Name: name, Translation: translation[:3], Rotation: rotation[:]})
	b.roots = append(b.roots, index)
	b.animate(&p.translation, 3, target{Node: &index, Path: "translation"})
	b.animate(&p.rotation, 4, target{Node: &index, Path: "rotation"})
	return &b.doc.Nodes[index]
}

// addScaledNode is like addNode, for a node that also has an animated scale.
func (b *builder) addScaledNode(name string, p *pose, scale *track) *node {
	index, first := len(b.doc.Nodes), scale.first()
	n := b.addNode(name, p)
	n.Scale = first[:3]
	b.animate(scale, 3, target{Node: &index, Path: "scale"})
	return n
}

// addObject adds an object's node, with a child node for each of its shapes.
func (b *builder) addObject(bundle *scene.Bundle, o *animatedObject) error {
	index, name := len(b.doc.Nodes), bundle.Ref(o.row)
	n := b.addScaledNode(name, &o.pose, &o.scale)
	n.Extras = identity{bundle.MemberOf(o.row).ID, bundle.OID(o.row), bundle.EID(o.row)}
	if err := b.setMesh(n, b.model.MeshOf[o.row], &o.color); err != nil {
		return err
	}
	for i, s := range b.model.ShapesOf(o.row) {
		var local pose
		local.set(step{first: true}, b.up, s.Pose.Position, s.Pose.Rotation, false)
		scale, color := scaleVector(s.Scale, b.up), &o.color
		if s.Color != nil {
			color = &track{current: linear(*s.Color)}
		}
		child := node{Name: fmt.Sprintf("%s shape %d", name, i), Scale: scale[:3]}
		child.Translation, child.Rotation = local.translation.current[:3], local.rotation.current[:]
		if !fitsFloat32(scale) || !fitsFloat32(local.translation.current) {
			return fault.New(fault.Limit, "a shape of %q is beyond the range of glTF's float32", name).Hintf("leave it out with --object")
		}
		if err := b.setMesh(&child, s.Mesh, color); err != nil {
			return err
		}
		childIndex := push(&b.doc.Nodes, child)
		b.doc.Nodes[index].Children = append(b.doc.Nodes[index].Children, childIndex)
	}
	return nil
}

// setMesh gives a node one of the model's meshes, in a colour.
func (b *builder) setMesh(n *node, mesh int32, color *track) error {
	geometry, err := b.geometryOf(mesh)
	if geometry == nil {
		return err
	}
	withMaterial := *geometry
	withMaterial.Material = b.material(color, n.Name)
	meshKey := [2]int{int(mesh), withMaterial.Material}
	if _, known := b.meshes[meshKey]; !known {
		b.meshes[meshKey] = push(&b.doc.Meshes, meshEntry{b.model.Meshes[mesh].Name, [1]primitive{withMaterial}})
	}
	n.Mesh = new(b.meshes[meshKey])
	return nil
}

// geometryOf returns a mesh's primitive, without a material. The vertex data is stored once, however many materials use it.
func (b *builder) geometryOf(mesh int32) (*primitive, error) {
	if p, known := b.geometry[mesh]; known || mesh == appearance.NoMesh {
		return p, nil
	}
	s := appearance.Smooth(b.model.Meshes[mesh].Mesh)
	if len(s.Triangles) == 0 {
		b.geometry[mesh] = nil
		return nil, nil
	}
	for _, v := range s.Vertices {
		if !fitsFloat32(vector(v, b.up)) {
			return nil, fault.New(fault.Limit, "the mesh %q is beyond the range of glTF's float32", b.model.Meshes[mesh].Name).
				Hintf("leave its objects out with --object")
		}
	}
	b.geometry[mesh] = &primitive{Indices: b.indices(s.Triangles), Attributes: attributes{
		Position: b.floats(arrayBuffer, 3, len(s.Vertices), true, func(i int) value { return vector(s.Vertices[i], b.up) }),
		Normal:   b.floats(arrayBuffer, 3, len(s.Normals), false, func(i int) value { return vector(s.Normals[i], b.up) }),
	}}
	return b.geometry[mesh], nil
}

// material returns a material's index. Objects of one constant colour share a material, and an object whose colour changes gets its own.
func (b *builder) material(color *track, name string) int {
	if index, known := b.materials[color.current]; known && color.keys == nil {
		return index
	}
	m := material{Name: name, PBR: pbr{Color: color.first(), Roughness: roughness}, DoubleSided: true}
	if color.current[3] < 1 || slices.ContainsFunc(color.keys, func(k keyframe) bool { return k.value[3] < 1 }) {
		m.AlphaMode = "BLEND"
	}
	index := push(&b.doc.Materials, m)
	if color.keys == nil {
		b.materials[color.current] = index
	}
	b.animatePointer(color, 4, fmt.Sprintf("/materials/%d/pbrMetallicRoughness/baseColorFactor", index))
	return index
}

func (b *builder) addLight(l *animatedLight, name string) {
	kind, ok := map[appearance.Kind]string{appearance.Sun: "directional", appearance.Point: "point"}[l.lastOn.Kind]
	if !ok {
		return
	}
	color := linear(l.lastOn.Color)
	index := push(&b.doc.Extensions.Lights.All, light{kind, color[:3], l.intensity.first()[0]})
	b.addNode(name, &l.pose).Extensions.Lights.Own = &index
	b.useExtension("KHR_lights_punctual")
	b.animatePointer(&l.intensity, 1, fmt.Sprintf("/extensions/KHR_lights_punctual/lights/%d/intensity", index))
}

// animatePointer animates a property outside a node, through KHR_animation_pointer. A player without that extension shows the first value.
func (b *builder) animatePointer(t *track, width int, at string) {
	if t.keys != nil {
		b.useExtension("KHR_animation_pointer")
		b.animate(t, width, target{Path: "pointer", Extensions: extensions{Pointer: pointer{at}}})
	}
}

func (b *builder) useExtension(extension string) {
	if !slices.Contains(b.doc.ExtensionsUsed, extension) {
		b.doc.ExtensionsUsed = append(b.doc.ExtensionsUsed, extension)
	}
}

// animate adds a channel for a track that has keyframes. It pads the track with a keyframe at each end, so that the clip lasts as long as the run.
func (b *builder) animate(t *track, width int, to target) {
	if t.keys == nil {
		return
	}
	keys := t.keys
	if keys[0].time > 0 {
		keys = slices.Insert(slices.Clip(keys), 0, keyframe{0, t.first()})
	}
	if keys[len(keys)-1].time < b.end {
		keys = append(keys, keyframe{b.end, t.current})
	}
	s := sampler{
		Input:  b.floats(noTarget, 1, len(keys), true, func(i int) value { return value{keys[i].time} }),
		Output: b.floats(noTarget, width, len(keys), false, func(i int) value { return keys[i].value }),
	}
	b.clip.Channels = append(b.clip.Channels, channel{push(&b.clip.Samplers, s), to})
}
