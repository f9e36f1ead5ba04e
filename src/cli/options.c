// Parses arguments by their table. Nothing is guessed: no abbreviations, no repeats, no rounding.
#include "cli/options.h"

#include "base/message.h"

#include <inttypes.h>
#include <string.h>

static rp_status parse_number(const rp_option *option, const char *text, rp_number *number,
                              rp_error *error) {
    uint64_t most = option->most ? option->most : UINT64_MAX;
    const char *letter = text;
    *number = (rp_number){.given = true};
    for (; *letter; letter++) {
        uint64_t digit = (uint64_t)(*letter - '0');
        if (digit > 9 || number->value > (UINT64_MAX - digit) / 10)
            break;
        number->value = number->value * 10 + digit;
    }
    if (*letter || number->value < option->least || number->value > most)
        return rp_error_set(error, RP_INVALID_ARGUMENT,
                            "%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not \"%s\"",
                            option->name, option->least, most, text);
    return RP_OK;
}

static rp_status parse_choice(const rp_option *option, const char *text, int *index,
                              rp_error *error) {
    rp_nearest nearest = {.wanted = text};
    for (*index = 0; option->choices[*index]; ++*index) {
        if (strcmp(option->choices[*index], text) == 0)
            return RP_OK;
        rp_nearest_offer(&nearest, option->choices[*index]);
    }
    return rp_error_set(error, RP_INVALID_ARGUMENT, "%s takes %s, not \"%s\"%s", option->name,
                        option->value_name, text, rp_nearest_hint(&nearest));
}

// `text` is null if no value was given.
static rp_status store(const rp_option *option, const char *text, void *arguments,
                       rp_error *error) {
    void *value = (char *)arguments + option->offset;
    if (option->kind == RP_OPTION_FLAG) {
        *(bool *)value = true;
        return text ? rp_error_set(error, RP_INVALID_ARGUMENT, "%s takes no value", option->name)
                    : RP_OK;
    }
    if (!text || !*text)
        return rp_error_set(error, RP_INVALID_ARGUMENT, "%s needs a value", option->name);
    if (option->kind == RP_OPTION_NUMBER)
        return parse_number(option, text, value, error);
    if (option->kind == RP_OPTION_CHOICE)
        return parse_choice(option, text, value, error);
    *(const char **)value = text;
    return RP_OK;
}

static const rp_option *find_named(const rp_subcommand *command, const char *word,
                                   rp_error *error) {
    char name[128];
    snprintf(name, sizeof name, "%s", word);
    name[strcspn(name, "=")] = '\0';
    rp_nearest nearest = {.wanted = name};
    rp_nearest_offer(&nearest, "--help");
    for (const rp_option *option = command->options; option->name; option++) {
        if (strcmp(option->name, name) == 0)
            return option;
        if (rp_is_named(option->name))
            rp_nearest_offer(&nearest, option->name);
    }
    rp_error_set(error, RP_INVALID_ARGUMENT, "unknown option \"%s\"%s", name,
                 rp_nearest_hint(&nearest));
    return NULL;
}

static uint64_t bit_of(const rp_subcommand *command, const rp_option *option) {
    return UINT64_C(1) << (option - command->options);
}

static const rp_option *next_positional(const rp_subcommand *command, uint64_t given) {
    for (const rp_option *option = command->options; option->name; option++)
        if (!rp_is_named(option->name) && !(given & bit_of(command, option)))
            return option;
    return NULL;
}

rp_status rp_options_parse(const rp_subcommand *command, char *const *words, void *arguments,
                           rp_error *error) {
    uint64_t given = 0;
    for (bool options_ended = false; *words; words++) {
        const char *text = *words;
        const rp_option *option;
        if (!options_ended && strcmp(text, "--") == 0) {
            options_ended = true;
            continue;
        }
        if (options_ended || text[0] != '-') {
            option = next_positional(command, given);
            if (!option)
                return rp_error_set(error, RP_INVALID_ARGUMENT, "unexpected argument \"%s\"", text);
        } else {
            option = find_named(command, text, error);
            if (!option)
                return RP_INVALID_ARGUMENT;
            text = strchr(text, '=');
            if (text)
                text++;
            else if (option->kind != RP_OPTION_FLAG && words[1] && !rp_is_named(words[1]))
                text = *++words;
        }
        if (given & bit_of(command, option))
            return rp_error_set(error, RP_INVALID_ARGUMENT, "%s is given twice", option->name);
        given |= bit_of(command, option);
        if (store(option, text, arguments, error) != RP_OK)
            return RP_INVALID_ARGUMENT;
    }
    const rp_option *missing = next_positional(command, given);
    return missing ? rp_error_set(error, RP_INVALID_ARGUMENT, "%s is missing", missing->name)
                   : RP_OK;
}

bool rp_options_ask_for_help(char *const *words) {
    for (; *words && strcmp(*words, "--") != 0; words++)
        if (strcmp(*words, "--help") == 0 || strcmp(*words, "-h") == 0)
            return true;
    return false;
}

static void print_option(const rp_option *option, FILE *stream) {
    enum { COLUMN = 27 };
    int width =
        fprintf(stream, "  %s %s", option->name, option->value_name ? option->value_name : "");
    if (width >= COLUMN) {
        fputc('\n', stream);
        width = 0;
    }
    for (const char *line = option->help; *line; width = 0) {
        int length = (int)strcspn(line, "\n");
        fprintf(stream, "%*s%.*s\n", COLUMN - width, "", length, line);
        line += length + (line[length] != '\0');
    }
}

void rp_options_print_table(const rp_option *options, FILE *stream) {
    for (const rp_option *option = options; option->name; option++)
        print_option(option, stream);
    print_option(&(rp_option){.name = "-h, --help", .help = "Show this help"}, stream);
}

void rp_options_print_help(const rp_subcommand *command, FILE *stream) {
    fprintf(stream, "Usage: reprise %s", command->name);
    for (const rp_option *option = command->options; option->name; option++)
        if (!rp_is_named(option->name))
            fprintf(stream, " %s", option->name);
    fprintf(stream, " [OPTIONS]\n\n%s.\n\n", command->summary);
    rp_options_print_table(command->options, stream);
    fprintf(stream, "\n%s", command->details);
}
