// Every call that reaches OpenGL is made on the easel's thread, where its context is current.
#include "cli/viewport/easel.h"

#include "base/message.h"
#include "base/os.h"
#include "cli/plugin.h"

static void carry_out(rp_easel *self, rp_easel_task task) {
    const rp_player_table *functions = self->functions;
    rp_error *error = &self->error;
    uint64_t began = rp_os_clock_nanoseconds();
    error->status = RP_OK;
    self->image.size = 0;
    if (task == RP_EASEL_OPEN) {
        self->player = functions->create(&(rp_player_options){.logger = self->logger}, error);
    } else if (task == RP_EASEL_CLOSE) {
        functions->destroy(self->player);
        self->player = NULL;
    } else if (!(task == RP_EASEL_SKETCH ? functions->sketch(self->player, error)
                                         : functions->draw(self->player, NULL, error))) {
        functions->encode(self->player, RP_IMAGE_JPEG, &self->image, error);
    }
    self->nanoseconds = rp_os_clock_nanoseconds() - began;
}

static void *work(void *context) {
    rp_easel *self = context;
    pthread_mutex_lock(&self->mutex);
    do {
        while (!self->task)
            pthread_cond_wait(&self->changed, &self->mutex);
        rp_easel_task task = self->task;
        pthread_mutex_unlock(&self->mutex);
        carry_out(self, task);
        pthread_mutex_lock(&self->mutex);
        self->task = RP_EASEL_NOTHING;
        pthread_cond_broadcast(&self->changed);
    } while (self->player);
    pthread_mutex_unlock(&self->mutex);
    return NULL;
}

static void assign(rp_easel *self, rp_easel_task task) {
    pthread_mutex_lock(&self->mutex);
    self->task = task;
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->mutex);
}

static void wait_for_task(rp_easel *self) {
    pthread_mutex_lock(&self->mutex);
    while (self->task)
        pthread_cond_wait(&self->changed, &self->mutex);
    pthread_mutex_unlock(&self->mutex);
}

static void release(rp_easel *self) {
    pthread_cond_destroy(&self->changed);
    pthread_mutex_destroy(&self->mutex);
    rp_buffer_release(&(rp_allocator){0}, &self->image);
    self->functions->destroy(self->surveyor);
    self->surveyor = NULL;
}

bool rp_easel_open(rp_easel *self) {
    if (!(self->functions = rp_plugin_load(&self->error)) ||
        !(self->surveyor =
              self->functions->create(&(rp_player_options){.blind = true}, &self->error)))
        return false;
    pthread_mutex_init(&self->mutex, NULL);
    pthread_cond_init(&self->changed, NULL);
    self->task = RP_EASEL_OPEN;
    if (pthread_create(&self->thread, NULL, work, self) == 0) {
        wait_for_task(self);
        if (self->player)
            return true;
        pthread_join(self->thread, NULL);
    } else {
        rp_error_set(&self->error, RP_OUT_OF_MEMORY, "cannot start a thread to draw on");
    }
    release(self);
    return false;
}

void rp_easel_close(rp_easel *self) {
    if (!self->player)
        return;
    wait_for_task(self);
    assign(self, RP_EASEL_CLOSE);
    pthread_join(self->thread, NULL);
    release(self);
}

void rp_easel_begin(rp_easel *self, bool sketch) {
    assign(self, sketch ? RP_EASEL_SKETCH : RP_EASEL_DRAW);
}

bool rp_easel_is_drawing(rp_easel *self) {
    pthread_mutex_lock(&self->mutex);
    bool drawing = self->task != RP_EASEL_NOTHING;
    pthread_mutex_unlock(&self->mutex);
    return drawing;
}
