// Loading assimp when a model is first read, and giving it files. It sees no file but those that
// its source gives. It is C++ and large, which is why nothing links it.
#define _POSIX_C_SOURCE 200809L
#include "engine/model_import.h"

#include "base/message.h"
#include "base/shared_library.h"
#include "engine/model_depth.h"
#include "engine/model_parts.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <ctype.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define ASSIMP_FUNCTIONS(X) X(aiGetErrorString) X(aiImportFileEx) X(aiReleaseImport)

// assimp keeps its last error for the whole process, so the lock covers imports too. The player
// has a lock of its own, and so must compose on the thread on which its world loads models.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool loaded;
static struct { ASSIMP_FUNCTIONS(RP_FUNCTION_POINTER) } assimp;

// Its structs change between versions that share a soname, so the file's full name is asked for.
static rp_status load_assimp(const char *path, rp_error *error) {
    static const char *const names[] = {ASSIMP_FUNCTIONS(RP_FUNCTION_NAME) NULL};
    const char *flaw =
        loaded ? NULL : rp_shared_library_open(RP_ASSIMP_FOLDER RP_ASSIMP_FILE, names, &assimp);
    loaded = !flaw;
    if (loaded)
        return RP_OK;
    return rp_error_set(error, RP_IO_ERROR,
                        "%s: reading a model needs the library assimp (libassimp5 on Debian): %s",
                        path, flaw);
}

typedef struct open_file {
    struct aiFile file;
    char *bytes;
    size_t size_bytes, position;
} open_file;

typedef struct importer {
    struct aiFileIO files;
    const rp_model_source *source;
    const char *path;
    open_file model;  // Read once, since assimp opens it many times.
    rp_error failure; // The first file that could not be read.
} importer;

static size_t read_file(struct aiFile *file, char *out, size_t size_bytes, size_t count) {
    open_file *self = (open_file *)file;
    size_t left = size_bytes ? (self->size_bytes - self->position) / size_bytes : 0;
    count = count < left ? count : left;
    if (count)
        memcpy(out, self->bytes + self->position, count * size_bytes);
    self->position += count * size_bytes;
    return count;
}

static size_t tell_position(struct aiFile *file) {
    return ((open_file *)file)->position;
}

static size_t tell_size(struct aiFile *file) {
    return ((open_file *)file)->size_bytes;
}

static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    open_file *self = (open_file *)file;
    if (origin != aiOrigin_SET)
        offset += origin == aiOrigin_CUR ? self->position : self->size_bytes;
    if (offset > self->size_bytes)
        return aiReturn_FAILURE;
    self->position = offset;
    return aiReturn_SUCCESS;
}

// Takes out each "folder/..". One that would leave the project stays, and is then refused.
static void resolve_parents(char *path) {
    for (char *up; (up = strstr(path, "/../"));) {
        char *folder = up;
        while (folder > path && folder[-1] != '/')
            folder--;
        if (up == folder || *folder == '.')
            return;
        memmove(folder, up + 4, strlen(up + 4) + 1);
    }
}

// glTF gives URIs, in which "%20" is a space.
static void decode(char *uri) {
    char *out = uri;
    for (; *uri; uri++) {
        bool escaped =
            uri[0] == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2]);
        *out++ = (char)(escaped ? strtol((char[]){uri[1], uri[2], 0}, NULL, 16) : *uri);
        uri += escaped ? 2 : 0;
    }
    *out = 0;
}

// Takes out what the name of a file beside the model has from a URI or from Windows.
static void tidy(const char *model, char *path) {
    const char *slash = strrchr(model, '/');
    size_t folder_bytes = slash ? (size_t)(slash - model) : 0;
    if (rp_model_is_gltf(model))
        decode(path + (strncmp(path, model, folder_bytes) ? 0 : folder_bytes));
    for (char *mark = path; (mark = strchr(mark, '\\'));)
        *mark = '/';
    for (char *here; (here = strstr(path, "/./"));)
        memmove(here, here + 2, strlen(here + 2) + 1);
    resolve_parents(path);
}

void rp_model_side_path(const char *model, const char *name, rp_model_path *path) {
    const char *slash = strrchr(model, '/');
    snprintf(path->text, sizeof path->text, "%.*s%s", slash ? (int)(slash - model + 1) : 0, model,
             name);
    tidy(model, path->text);
}

// After one failure assimp would go on to guess at other names.
static bool read_side_file(importer *self, const char *name, open_file *file) {
    rp_model_path path;
    void *bytes;
    // All that an OBJ file refers to is materials.
    if (!(self->source->materials || rp_model_is_gltf(self->path)) || self->failure.status ||
        strlen(name) >= sizeof path.text)
        return false;
    memcpy(path.text, name, strlen(name) + 1);
    tidy(self->path, path.text);
    if (self->source->read(self->source->context, path.text, &bytes, &file->size_bytes,
                           &self->failure))
        return false;
    file->bytes = bytes;
    return true;
}

static void close_file(struct aiFileIO *files, struct aiFile *file) {
    importer *self = (importer *)files;
    open_file *closed = (open_file *)file;
    if (closed->bytes != self->model.bytes)
        rp_release(self->source->allocator, closed->bytes, closed->size_bytes + 1);
    rp_release(self->source->allocator, closed, sizeof *closed);
}

static struct aiFile *open_named(struct aiFileIO *files, const char *name, const char *mode) {
    importer *self = (importer *)files;
    (void)mode;
    open_file *file = rp_allocate(self->source->allocator, sizeof *file);
    if (!file) {
        self->failure = (rp_error){RP_OUT_OF_MEMORY, "out of memory"};
        return NULL;
    }
    *file = self->model;
    if (!strcmp(name, self->path) || read_side_file(self, name, file))
        return &file->file;
    close_file(files, &file->file);
    return NULL;
}

static bool ends_in(const char *path, const char *ending) {
    size_t length = strlen(path), tail = strlen(ending);
    return length > tail && !strcasecmp(path + length - tail, ending);
}

bool rp_model_is_gltf(const char *path) {
    return ends_in(path, ".gltf") || ends_in(path, ".glb");
}

static bool is_shallow(const struct aiNode *node, int levels) {
    for (unsigned i = 0; i < node->mNumChildren; i++)
        if (levels == 1 || !is_shallow(node->mChildren[i], levels - 1))
            return false;
    return true;
}

// assimp would go on to try all its other formats.
static bool begins_as_gltf(const char *bytes) {
    return !strncmp(bytes, "glTF", 4) || bytes[strspn(bytes, " \t\r\n")] == '{';
}

static rp_status check_gltf(const importer *self, rp_error *error) {
    enum { GLB_LENGTH_OFFSET = 12, GLB_TEXT_OFFSET = 20 };
    const char *path = self->path, *text = self->model.bytes, *end = text + self->model.size_bytes;
    if (!begins_as_gltf(text))
        return rp_error_set(error, RP_BAD_INPUT,
                            "%s: it is not a sound glTF file: it must begin with \"{\" or \"glTF\"",
                            path);
    if (end - text >= GLB_TEXT_OFFSET && !strncmp(text, "glTF", 4)) {
        uint32_t length;
        memcpy(&length, text + GLB_LENGTH_OFFSET, sizeof length);
        text += GLB_TEXT_OFFSET;
        end = length < (size_t)(end - text) ? text + length : end;
    }
    rp_status status = rp_model_check_depth(self->source->allocator, path, text, end, error);
    return status ? status : rp_model_check_parts(self->source->allocator, path, text, end, error);
}

static rp_status import(importer *self, const struct aiScene **scene, rp_error *error) {
    const char *path = self->path;
    rp_status status = rp_model_is_gltf(path) ? check_gltf(self, error) : RP_OK;
    if (status)
        return status;
    *scene = assimp.aiImportFileEx(path, aiProcess_ValidateDataStructure | aiProcess_Triangulate,
                                   &self->files);
    if (*scene && (*scene)->mRootNode && is_shallow((*scene)->mRootNode, RP_MODEL_MAX_DEPTH))
        return RP_OK;
    if (*scene) {
        assimp.aiReleaseImport(*scene);
        *scene = NULL;
        return rp_error_set(error, RP_BAD_INPUT,
                            "%s: it has no nodes, or nests them more than %d deep", path,
                            RP_MODEL_MAX_DEPTH);
    }
    if (self->failure.status)
        return rp_error_set(error, self->failure.status, "%s: %s", path, self->failure.message);
    return rp_error_set(error, RP_BAD_INPUT, "%s: it is not a sound %s file: %.400s", path,
                        rp_model_is_gltf(path) ? "glTF" : "OBJ", assimp.aiGetErrorString());
}

rp_status rp_model_import(const rp_model_source *source, const char *path,
                          const struct aiScene **scene, rp_error *error) {
    *scene = NULL;
    if (!path || !(rp_model_is_gltf(path) || ends_in(path, ".obj")))
        return rp_error_set(error, RP_INVALID_ARGUMENT,
                            "%s: a model's name must end in .gltf, .glb or .obj", path ? path : "");
    importer self = {.files = {open_named, close_file, NULL},
                     .source = source,
                     .path = path,
                     .model.file = {.ReadProc = read_file,
                                    .TellProc = tell_position,
                                    .FileSizeProc = tell_size,
                                    .SeekProc = seek}};
    void *bytes;
    rp_status status = source->read(source->context, path, &bytes, &self.model.size_bytes, error);
    if (status)
        return status;
    self.model.bytes = bytes;
    pthread_mutex_lock(&lock);
    if (!(status = load_assimp(path, error)))
        status = import(&self, scene, error);
    pthread_mutex_unlock(&lock);
    rp_release(source->allocator, bytes, self.model.size_bytes + 1);
    return status;
}

void rp_model_close(const struct aiScene *scene) {
    assimp.aiReleaseImport(scene);
}

rp_affine rp_model_affine(const struct aiMatrix4x4 *m) {
    return (rp_affine){
        {m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}, {m->a4, m->b4, m->c4}};
}
