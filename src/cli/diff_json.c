// Values are strings whatever their types, so that no reader of the JSON rounds one.
#include "cli/diff_json.h"

#include "cli/commands.h"
#include "cli/console.h"
#include "content/json/number.h"

rp_json_writer rp_line_begin(void) {
    static const rp_allocator c_library;
    rp_json_writer line = {.allocator = &c_library};
    rp_json_open(&line, '{', true);
    return line;
}

int rp_line_print(rp_json_writer *line) {
    rp_json_close(line, '}');
    rp_status status = rp_json_finish(line);
    if (status) {
        rp_console_say("cannot write the JSON: %s", rp_status_text(status));
    } else {
        // The game may have left a line open.
        putchar('\n');
        fwrite(line->text.bytes, 1, line->text.size, stdout);
    }
    rp_buffer_release(line->allocator, &line->text);
    return status ? RP_EXIT_BAD_INPUT : RP_EXIT_SUCCESS;
}

void rp_line_put_text(rp_json_writer *line, const char *key, const char *text) {
    rp_json_add_string(line, key, *text ? text : NULL);
}

void rp_line_put_number(rp_json_writer *line, const char *key, uint64_t number) {
    rp_json_add_literal(line, key, rp_format_unsigned(number).text);
}

void rp_line_put_difference(rp_json_writer *line, const rp_difference *difference) {
    rp_line_put_number(line, "tick", difference->tick);
    rp_line_put_text(line, "subject", rp_subject_name(difference->subject));
    rp_line_put_number(line, "index", difference->index);
    rp_line_put_text(line, "actor", difference->actor);
    rp_line_put_text(line, "component", difference->component);
    rp_line_put_text(line, "field", difference->field);
    rp_json_add_open(line, "values", '[');
    rp_json_put_string(line, difference->values[0]);
    rp_json_put_string(line, difference->values[1]);
    rp_json_close(line, ']');
}
