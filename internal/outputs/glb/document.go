package glb

// The part of glTF's JSON schema that is written. The names follow the specification.
type (
	document struct {
		Asset          asset         `json:"asset"`
		ExtensionsUsed []string      `json:"extensionsUsed,omitempty"`
		Extensions     extensions    `json:"extensions,omitzero"`
		Scene          int           `json:"scene"`
		Scenes         []sceneEntry  `json:"scenes"`
		Nodes          []node        `json:"nodes,omitempty"`
		Meshes         []meshEntry   `json:"meshes,omitempty"`
		Materials      []material    `json:"materials,omitempty"`
		Cameras        []cameraEntry `json:"cameras,omitempty"`
		Animations     []animation   `json:"animations,omitempty"`
		Accessors      []accessor    `json:"accessors,omitempty"`
		BufferViews    []bufferView  `json:"bufferViews,omitempty"`
		Buffers        []buffer      `json:"buffers,omitempty"`
	}
	asset struct {
		Version   string `json:"version"`
		Generator string `json:"generator"`
	}
	extensions struct {
		Lights  lights  `json:"KHR_lights_punctual,omitzero"`
		Pointer pointer `json:"KHR_animation_pointer,omitzero"`
	}
	lights struct {
		All []light `json:"lights,omitempty"` // of the document
		Own *int    `json:"light,omitempty"`  // of a node
	}
	light struct {
		Type      string    `json:"type"`
		Color     []float32 `json:"color"`
		Intensity float32   `json:"intensity"`
	}
	pointer struct {
		Pointer string `json:"pointer"`
	}
	sceneEntry struct {
		Name   string `json:"name,omitempty"`
		Nodes  []int  `json:"nodes,omitempty"`
		Extras timing `json:"extras"`
	}
	timing struct {
		Rate      float64 `json:"rate"`
		FirstTick int64   `json:"first_tick"`
	}
	node struct {
		Name        string     `json:"name"`
		Translation []float32  `json:"translation"`
		Rotation    []float32  `json:"rotation"`
		Scale       []float32  `json:"scale,omitempty"`
		Children    []int      `json:"children,omitempty"`
		Mesh        *int       `json:"mesh,omitempty"`
		Camera      *int       `json:"camera,omitempty"`
		Extensions  extensions `json:"extensions,omitzero"`
		Extras      identity   `json:"extras,omitzero"`
	}
	identity struct {
		Member string `json:"member"`
		OID    string `json:"oid"`
		EID    int64  `json:"eid,string,omitzero"`
	}
	meshEntry struct {
		Name       string       `json:"name"`
		Primitives [1]primitive `json:"primitives"`
	}
	primitive struct {
		Attributes attributes `json:"attributes"`
		Indices    int        `json:"indices"`
		Material   int        `json:"material"`
	}
	attributes struct {
		Position int `json:"POSITION"`
		Normal   int `json:"NORMAL"`
	}
	material struct {
		Name        string `json:"name"`
		PBR         pbr    `json:"pbrMetallicRoughness"`
		AlphaMode   string `json:"alphaMode,omitempty"`
		DoubleSided bool   `json:"doubleSided"`
	}
	pbr struct {
		Color     value   `json:"baseColorFactor"`
		Metallic  float32 `json:"metallicFactor"`
		Roughness float32 `json:"roughnessFactor"`
	}
	cameraEntry struct {
		Name        string      `json:"name"`
		Type        string      `json:"type"`
		Perspective perspective `json:"perspective"`
	}
	perspective struct {
		YFov  float64 `json:"yfov"`
		ZNear float64 `json:"znear"`
	}
	animation struct {
		Name     string    `json:"name"`
		Channels []channel `json:"channels"`
		Samplers []sampler `json:"samplers"`
	}
	channel struct {
		Sampler int    `json:"sampler"`
		Target  target `json:"target"`
	}
	target struct {
		Node       *int       `json:"node,omitempty"`
		Path       string     `json:"path"`
		Extensions extensions `json:"extensions,omitzero"`
	}
	sampler struct {
		Input  int `json:"input"`
		Output int `json:"output"`
	}
	accessor struct {
		BufferView    int       `json:"bufferView"`
		ComponentType int       `json:"componentType"`
		Count         int       `json:"count"`
		Type          string    `json:"type"`
		Min           []float32 `json:"min,omitempty"`
		Max           []float32 `json:"max,omitempty"`
	}
	bufferView struct {
		Buffer     int `json:"buffer"`
		ByteOffset int `json:"byteOffset"`
		ByteLength int `json:"byteLength"`
		Target     int `json:"target,omitempty"`
	}
	buffer struct {
		ByteLength int `json:"byteLength"`
	}
)

// The specification's codes for an accessor's componentType and a buffer view's target.
const (
	unsignedInt        = 5125
	float              = 5126
	noTarget           = 0
	arrayBuffer        = 34962
	elementArrayBuffer = 34963
)
