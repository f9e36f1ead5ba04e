#include "models.h"

#include "stage.h"

#define JSON(...) #__VA_ARGS__

// clang-format off
const float model_floats[MODEL_FLOATS] = {
    0, 0, 0,  1, 0, 0,  0, 1, 0,
    0, 0.3f,  0, 0, 0, 1,  0, 0, 0.70710678f, 0.70710678f,
    0, 1,     0, 1, 0,  0, 5, 0};

static const char model[] = JSON({
    "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
    "nodes": [{%s "name": "hip", "translation": [0, 1, 0], "children": [1]},
              {"name": "knee", "translation": [2, 0, 0], "mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "buffers": [{%s "byteLength": 108}],
    "bufferViews": [{"buffer": 0, "byteLength": 108}],
    "accessors": [
        {"bufferView": 0, "byteOffset": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
        {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 2, "type": "SCALAR"},
        {"bufferView": 0, "byteOffset": 44, "componentType": 5126, "count": 2, "type": "VEC4"},
        {"bufferView": 0, "byteOffset": 76, "componentType": 5126, "count": 2, "type": "SCALAR"},
        {"bufferView": 0, "byteOffset": 84, "componentType": 5126, "count": 2, "type": "VEC3"}],
    "animations": [
        {"name": "Kick", "samplers": [{"input": 1, "output": 2}],
         "channels": [{"sampler": 0, "target": {"node": 0, "path": "rotation"}}]},
        {"name": "Rise", "samplers": [{"input": 3, "output": 4}],
         "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}]});
// clang-format on

void put_gltf(const char *path, const char *buffer_uri, const char *hip) {
    char uri[256], text[4096];
    snprintf(uri, sizeof uri, "\"uri\": \"%s\",", buffer_uri);
    snprintf(text, sizeof text, model, hip, uri);
    put(path, text);
}

void put_glb(const char *path, const float *floats) {
    struct {
        uint32_t head[3], text_head[2];
        char text[2048];
        uint32_t buffer_head[2];
        float buffer[MODEL_FLOATS];
    } file = {.head = {0x46546C67, 2, sizeof file},
              .text_head = {sizeof file.text, 0x4E4F534A},
              .buffer_head = {sizeof file.buffer, 0x004E4942}};
    size_t length = (size_t)snprintf(file.text, sizeof file.text, model, "", "");
    memset(file.text + length, ' ', sizeof file.text - length);
    memcpy(file.buffer, floats, sizeof file.buffer);
    put_bytes(path, &file, sizeof file);
}
