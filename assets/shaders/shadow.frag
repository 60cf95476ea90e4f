#version 330 core
// A shadow map needs only depth.

void main() {}
