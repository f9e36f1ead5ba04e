// A field's value is the sum of its keys, buttons and axes, clamped to one either way and stretched
// to its range, plus the motion that no tick has had yet. It always lies in its range and type.
#include "project/input_feed.h"

#include "base/message.h"
#include "project/files.h"
#include "schema/registry.h"

#include <reprise/field.h>

#include <math.h>
#include <string.h>

typedef struct fed_term {
    bool is_motion;
    double level;   // Where a key, a button or an axis is now.
    double pending; // Motion, or one for a tap, that no tick has had.
} fed_term;

typedef struct rp_fed_field {
    const rp_input_binding *binding;
    fed_term *terms;
    const rp_type *type;
    const double *range;
    char *value;
    double carried; // Motion that was too little for an integer.
} fed_field;

static bool is_motion(int control) {
    const char *name = rp_control_name(control);
    return !strcmp(name, "mouse.x") || !strcmp(name, "mouse.y") || !strcmp(name, "mouse.wheel");
}

static bool is_integer(const rp_type *type) {
    return type->kind == RP_KIND_SIGNED || type->kind == RP_KIND_UNSIGNED;
}

static rp_status find_field(const rp_game *game, const char *path, rp_accessor *field,
                            rp_error *error) {
    if (game->input_id == RP_NO_ID)
        return rp_error_set(error, RP_UNKNOWN_FIELD,
                            "%s cannot be bound, since the game declares no input",
                            rp_json_quote(path).text);
    const rp_component_info *info = &game->components[game->input_id];
    if (rp_shape_bind(&info->shape, info->descriptor->name, path, field, error))
        return error->status;
    const rp_type *type = field->type;
    if (rp_input_can_bind(type))
        return RP_OK;
    if (type->field_count)
        return rp_error_set(error, RP_WRONG_TYPE,
                            "\"%s\" has several parts; bind each, as in \"%s.%s\"", path, path,
                            type->fields[0].name);
    return rp_error_set(error, RP_WRONG_TYPE,
                        "\"%s\" cannot be bound, since it is neither a bool nor a number", path);
}

static void add_field(rp_input_feed *feed, const rp_input_binding *binding,
                      const rp_accessor *accessor) {
    fed_field *field = &feed->fields[feed->field_count++];
    *field = (fed_field){
        .binding = binding,
        .terms = rp_take(&feed->arena, (binding->term_count + 1) * sizeof *field->terms),
        .type = accessor->type,
        .range = accessor->field->meta.range,
        .value = feed->values + binding->player * feed->type->type->size + accessor->offset};
    for (size_t i = 0; i < binding->term_count; i++)
        field->terms[i].is_motion = is_motion(binding->terms[i].control);
}

static void set_defaults(rp_input_feed *feed) {
    size_t size = feed->type ? feed->type->type->size : 0;
    for (uint32_t player = 0; size && player < feed->players; player++)
        memcpy(feed->values + player * size, feed->defaults, size);
}

bool rp_input_feed_open(rp_input_feed *feed, const rp_input_map *map, const rp_game *game,
                        uint32_t players, rp_logger logger) {
    *feed = (rp_input_feed){.players = players};
    feed->fields = rp_take(&feed->arena, (map->count + 1) * sizeof *feed->fields);
    if (game->input_id != RP_NO_ID) {
        const rp_component_info *info = &game->components[game->input_id];
        feed->type = info->descriptor;
        feed->defaults = info->defaults;
        feed->values = rp_take(&feed->arena, (size_t)players * info->size + 1);
        set_defaults(feed);
    }
    bool sound = true;
    for (size_t i = 0; i < map->count; i++) {
        const rp_input_binding *binding = &map->bindings[i];
        rp_accessor accessor = {0};
        rp_error error;
        if (find_field(game, binding->path, &accessor, &error) != RP_OK) {
            sound = false;
            logger.write(logger.context, RP_LOG_ERROR,
                         rp_format(&feed->arena, "%s: %s", binding->place, error.message));
        } else if (feed->type && binding->player < players) {
            add_field(feed, binding, &accessor);
        }
    }
    return sound;
}

void rp_input_feed_close(rp_input_feed *feed) {
    rp_give_back(&feed->arena);
    *feed = (rp_input_feed){0};
}

static double clamp(double value, double least, double most) {
    return fmin(fmax(value, least), most);
}

static double term_value(const fed_field *field, size_t index) {
    const fed_term *term = &field->terms[index];
    double value =
        term->is_motion || (term->pending > 0 && term->level < 0.5) ? term->pending : term->level;
    return field->binding->terms[index].negative ? -value : value;
}

static double sum_of(const fed_field *field, bool motion) {
    double sum = motion ? field->carried : 0;
    for (size_t i = 0; i < field->binding->term_count; i++)
        sum += field->terms[i].is_motion == motion ? term_value(field, i) : 0;
    return sum;
}

static double value_of(const fed_field *field) {
    if (field->type->kind == RP_KIND_BOOL) {
        bool on = false;
        for (size_t i = 0; i < field->binding->term_count; i++)
            on |= term_value(field, i) >= 0.5;
        return on;
    }
    double level = clamp(sum_of(field, false), -1, 1), motion = sum_of(field, true);
    double least = field->range[0], most = field->range[1];
    bool ranged = least != 0 || most != 0;
    double end = level > 0 ? most : -least;
    level *= ranged && end > 0 && isfinite(end) ? end : 1;
    double value = is_integer(field->type) ? round(level) + trunc(motion) : level + motion;
    return ranged ? clamp(value, least, most) : value;
}

static void store_integer(const fed_field *field, double value) {
    size_t size = field->type->size;
    double count = ldexp(1, size < 8 ? 8 * (int)size : 53);
    int64_t whole =
        (int64_t)(field->type->kind == RP_KIND_SIGNED ? clamp(value, -count / 2, count / 2 - 1)
                                                      : clamp(value, 0, count - 1));
    memcpy(field->value,
           size == 1   ? (void *)&(uint8_t){(uint8_t)whole}
           : size == 2 ? (void *)&(uint16_t){(uint16_t)whole}
           : size == 4 ? (void *)&(uint32_t){(uint32_t)whole}
                       : &whole,
           size);
}

static void store(const fed_field *field, double value) {
    rp_kind kind = field->type->kind;
    value += 0.0; // A negative zero would show in dumps and replays.
    if (kind == RP_KIND_BOOL)
        memcpy(field->value, &(bool){value > 0}, sizeof(bool));
    else if (kind == RP_KIND_FLOAT)
        memcpy(field->value, &(float){(float)value}, sizeof(float));
    else if (kind == RP_KIND_DOUBLE)
        memcpy(field->value, &value, sizeof value);
    else if (kind == RP_KIND_FIXED)
        memcpy(field->value, (rp_fixed[]){rp_fixed_from_double(value)}, sizeof(rp_fixed));
    else
        store_integer(field, value);
}

void rp_input_feed_fill(rp_input_feed *feed, const rp_controls *controls) {
    if (feed->spent)
        set_defaults(feed);
    feed->spent = false;
    for (size_t index = 0; index < feed->field_count; index++) {
        fed_field *field = &feed->fields[index];
        const rp_input_binding *binding = field->binding;
        for (size_t i = 0; i < binding->term_count; i++) {
            fed_term *term = &field->terms[i];
            rp_control_state state =
                rp_control_read(controls, binding->terms[i].control, (int)binding->player);
            term->level = state.value;
            if (term->is_motion)
                term->pending += state.value;
            else if (state.pressed)
                term->pending = 1;
        }
        store(field, value_of(field));
    }
}

// A field that had neither keeps what the frame callback made of it.
void rp_input_feed_spend(rp_input_feed *feed) {
    feed->spent = true;
    for (size_t index = 0; index < feed->field_count; index++) {
        fed_field *field = &feed->fields[index];
        double given = value_of(field), motion = sum_of(field, true);
        field->carried = is_integer(field->type) ? motion - trunc(motion) : 0;
        for (size_t i = 0; i < field->binding->term_count; i++)
            field->terms[i].pending = 0;
        if (value_of(field) != given)
            store(field, value_of(field));
    }
}
