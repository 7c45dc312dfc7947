package browser

import "math"

// Keys that type no character, as WebDriver codes them. They can be joined with each other and with text.
const (
	Backspace  = "\ue003"
	TabKey     = "\ue004"
	Enter      = "\ue006"
	Shift      = "\ue008"
	Control    = "\ue009"
	Alt        = "\ue00a"
	Escape     = "\ue00c"
	PageUp     = "\ue00e"
	PageDown   = "\ue00f"
	End        = "\ue010"
	Home       = "\ue011"
	ArrowLeft  = "\ue012"
	ArrowUp    = "\ue013"
	ArrowRight = "\ue014"
	ArrowDown  = "\ue015"
)

// perform carries out the actions of some input devices, side by side, once the page has drawn what came before.
func (b Tab) perform(devices ...object) {
	b.T.Helper()
	b.Settle()
	b.call("input.performActions", object{"context": b.context, "actions": devices}, nil)
}

// keys sends each key in turn through some of keyDown and keyUp.
func (b Tab) keys(keys string, motions ...string) {
	b.T.Helper()
	var actions []object
	for _, key := range keys {
		for _, motion := range motions {
			actions = append(actions, object{"type": motion, "value": string(key)})
		}
	}
	b.perform(object{"type": "key", "id": "keyboard", "actions": actions})
}

// Press presses and releases each key in turn.
func (b Tab) Press(keys string) {
	b.T.Helper()
	b.keys(keys, "keyDown", "keyUp")
}

// Hold holds keys down until its result is called.
func (b Tab) Hold(keys string) (release func()) {
	b.T.Helper()
	b.keys(keys, "keyDown")
	return func() { b.keys(keys, "keyUp") }
}

// PressWith presses keys while a modifier, such as Shift, is held.
func (b Tab) PressWith(modifier, keys string) {
	b.T.Helper()
	release := b.Hold(modifier)
	b.Press(keys)
	release()
}

func moveTo(p Point) object {
	return object{"type": "pointerMove", "x": math.Round(p.X), "y": math.Round(p.Y)}
}

// pointer returns a mouse or a finger that goes down at the first point of a path, and up at the last.
func pointer(id, kind string, path ...Point) object {
	actions := []object{moveTo(path[0]), {"type": "pointerDown", "button": 0}}
	for _, p := range path[1:] {
		actions = append(actions, moveTo(p))
	}
	actions = append(actions, object{"type": "pointerUp", "button": 0})
	return object{"type": "pointer", "id": id, "parameters": object{"pointerType": kind}, "actions": actions}
}

// Hover moves the mouse.
func (b Tab) Hover(p Point) {
	b.T.Helper()
	b.perform(object{"type": "pointer", "id": "mouse", "actions": []object{moveTo(p)}})
}

// Click clicks the left button.
func (b Tab) Click(p Point) {
	b.T.Helper()
	b.perform(pointer("mouse", "mouse", p))
}

// ClickOn clicks the middle of the first element that matches a selector.
func (b Tab) ClickOn(selector string) {
	b.T.Helper()
	b.Click(b.Box(selector).At(0.5, 0.5))
}

// Drag moves the mouse with its left button down.
func (b Tab) Drag(from, to Point) {
	b.T.Helper()
	b.perform(pointer("mouse", "mouse", from, to))
}

// Wheel turns the mouse's wheel. Positive pixels scroll right and down.
func (b Tab) Wheel(at Point, right, down int) {
	b.T.Helper()
	scroll := object{"type": "scroll", "x": math.Round(at.X), "y": math.Round(at.Y), "deltaX": right, "deltaY": down}
	b.perform(object{"type": "wheel", "id": "wheel", "actions": []object{scroll}})
	b.Settle() // the page gets the event a frame later
}

// Tap touches the screen with one finger.
func (b Tab) Tap(p Point) {
	b.T.Helper()
	b.perform(pointer("finger", "touch", p))
}

// stroke returns points along a line, since browsers tell a gesture from its first few moves.
func stroke(from, to Point) (path []Point) {
	const steps = 6
	line := Box{from.X, from.Y, to.X - from.X, to.Y - from.Y}
	for i := range steps + 1 {
		path = append(path, line.At(float64(i)/steps, float64(i)/steps))
	}
	return path
}

// Swipe moves one finger over the screen.
func (b Tab) Swipe(from, to Point) {
	b.T.Helper()
	b.perform(pointer("finger", "touch", stroke(from, to)...))
}

// Pinch moves two fingers, which lie left and right of a point, from one distance apart to another.
func (b Tab) Pinch(at Point, from, to float64) {
	b.T.Helper()
	side := func(way float64) []Point { return stroke(Point{at.X + way*from/2, at.Y}, Point{at.X + way*to/2, at.Y}) }
	b.perform(pointer("finger", "touch", side(-1)...), pointer("thumb", "touch", side(1)...))
}
