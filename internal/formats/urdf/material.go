package urdf

import "slices"

// readMaterials notes the colour of each named material. One that a visual defines holds for other
// links too, unless the robot has one of that name.
func (r *reader) readMaterials(robot *element) {
	materials := slices.Collect(robot.Named("material"))
	for link := range robot.Named("link") {
		for visual := range link.Named("visual") {
			materials = append(materials, slices.Collect(visual.Named("material"))...)
		}
	}
	for _, material := range materials {
		if name := material.Attr("name"); name != "" && r.materials[name] == nil {
			r.materials[name] = r.ownColor(material)
		}
	}
}

func (r *reader) ownColor(material *element) *[4]float64 {
	given := material.Child("color")
	if given == nil {
		return nil
	}
	var color [4]float64
	for i, channel := range r.numbers(given, "rgba", 1, 1, 1, 1) {
		color[i] = min(max(channel, 0), 1)
	}
	return &color
}

// colorOf returns the colour that a visual gives or names, or nil.
func (r *reader) colorOf(visual *element) *[4]float64 {
	for material := range visual.Named("material") {
		if own := r.ownColor(material); own != nil {
			return own
		}
		if name := material.Attr("name"); r.materials[name] != nil {
			return r.materials[name]
		}
	}
	return nil
}
