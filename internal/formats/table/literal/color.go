package literal

import (
	"strconv"
	"strings"
)

// Color parses #rgb, #rgba, #rrggbb, #rrggbbaa or a CSS colour name to red,
// green, blue and alpha from 0 to 1.
func Color(s string) (rgba [4]float64, ok bool) {
	digits, ok := strings.CutPrefix(s, "#")
	if !ok {
		digits = namedColor(strings.ToLower(s))
	}
	width, full := 2, 255.0
	switch len(digits) {
	case 3, 4:
		width, full = 1, 15
	case 6, 8:
	default:
		return rgba, false
	}
	rgba[3] = 1
	for i := range len(digits) / width {
		level, err := strconv.ParseUint(digits[i*width:(i+1)*width], 16, 8)
		if err != nil {
			return [4]float64{}, false
		}
		rgba[i] = float64(level) / full
	}
	return rgba, true
}

// cssColors pairs the common names of CSS with their hexadecimal values.
const cssColors = ` aqua=00ffff beige=f5f5dc black=000000 blue=0000ff brown=a52a2a` +
	` chocolate=d2691e coral=ff7f50 crimson=dc143c cyan=00ffff darkblue=00008b` +
	` darkgray=a9a9a9 darkgreen=006400 darkgrey=a9a9a9 darkorange=ff8c00 darkred=8b0000` +
	` dimgray=696969 dimgrey=696969 dodgerblue=1e90ff firebrick=b22222 forestgreen=228b22` +
	` fuchsia=ff00ff gold=ffd700 goldenrod=daa520 gray=808080 green=008000 grey=808080` +
	` hotpink=ff69b4 indigo=4b0082 ivory=fffff0 khaki=f0e68c lavender=e6e6fa` +
	` lightblue=add8e6 lightgray=d3d3d3 lightgreen=90ee90 lightgrey=d3d3d3 lime=00ff00` +
	` limegreen=32cd32 magenta=ff00ff maroon=800000 navy=000080 olive=808000` +
	` orange=ffa500 orangered=ff4500 orchid=da70d6 peru=cd853f pink=ffc0cb plum=dda0dd` +
	` purple=800080 red=ff0000 royalblue=4169e1 saddlebrown=8b4513 salmon=fa8072` +
	` seagreen=2e8b57 sienna=a0522d silver=c0c0c0 skyblue=87ceeb slategray=708090` +
	` slategrey=708090 steelblue=4682b4 tan=d2b48c teal=008080 tomato=ff6347` +
	` transparent=00000000 turquoise=40e0d0 violet=ee82ee wheat=f5deb3 white=ffffff` +
	` yellow=ffff00 `

func namedColor(name string) string {
	if name == "" || name[0] < 'a' || name[0] > 'z' || strings.ContainsAny(name, " =") {
		return ""
	}
	_, rest, _ := strings.Cut(cssColors, " "+name+"=")
	digits, _, _ := strings.Cut(rest, " ")
	return digits
}

// ColorNames returns the names that [Color] knows.
func ColorNames() []string {
	names := strings.Fields(cssColors)
	for i, entry := range names {
		names[i], _, _ = strings.Cut(entry, "=")
	}
	return names
}
