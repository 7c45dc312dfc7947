// Package render draws the frames of a simulation on the CPU: colour, depth and segmentation.
//
// A [Renderer] loads a scene's meshes once, and has one or more environments. A loop gives
// an [Env] a frame ([Env.Update]), asks for a picture ([Env.Commit]) and waits for it
// ([Env.Read]). The renderer only reads frames, so drawing cannot change a hash. The same
// frame and [Shot] give the same bytes on any number of workers.
package render
