// Package render draws the frames of a simulation on the CPU: colour, depth and segmentation.
//
// A [Renderer] loads a scene's meshes once. Each of its environments is an [Env], which a
// loop gives frames ([Env.Update]), asks for pictures ([Env.Commit]) and reads them from
// ([Env.Read]). It only ever reads a frame, so drawing cannot change a hash, and the same
// frame and [Shot] give the same bytes on any number of workers.
package render
