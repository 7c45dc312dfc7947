package scene

// The names by which a viewer knows a scene's objects.
const (
	LayerKind    = "runtime_objects"
	LayerVersion = 4
	FeatureKind  = "runtime_object"
)

// FeatureReference tells a viewer how to refer to an object that a user has picked. The
// reference is stable across builds, and does not need the scene to be loaded.
type FeatureReference struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Key       string `json:"key"`   // the column that identifies an object
	Label     string `json:"label"` // the column to show for it
}

// ObjectFeature returns the reference for the objects of any scene.
func ObjectFeature() FeatureReference {
	return FeatureReference{Kind: FeatureKind, Namespace: ObjectNamespace, Key: "eid", Label: "oid"}
}

// Layer is what a viewer or an editor needs to show a scene: the built objects to draw,
// and the source documents that edits must be made in.
type Layer struct {
	Kind            string           `json:"kind"`
	Version         int              `json:"version"`
	Up              [3]float64       `json:"up"`
	MeshFingerprint string           `json:"mesh_fingerprint"`
	Feature         FeatureReference `json:"feature_reference"`
	Authored        []Document       `json:"authored"`
	Built           *Bundle          `json:"-"`
}

// Layer returns the project as a viewer's layer.
func (p *Project) Layer() Layer {
	up := p.Bundle.Up.Vector()
	l := Layer{
		Kind: LayerKind, Version: LayerVersion, Up: [3]float64{up.X, up.Y, up.Z},
		MeshFingerprint: p.Bundle.MeshFingerprint(), Feature: ObjectFeature(), Built: p.Bundle,
	}
	for _, doc := range p.Documents {
		if p.Bundle.Member(doc.Member).Objects != nil {
			l.Authored = append(l.Authored, doc)
		}
	}
	return l
}
