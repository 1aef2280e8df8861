/* Where the user's own strategies win and lose, by how much and to whom. */
#include "report/page/document.h"

enum { MOST_OPEN_ROWS = 24, MOST_FOLDED_ROWS = 200 };

static void write_grid(FILE *body, const rb_grid *grid) {
    const size_t columns = strlen(grid->kinds);
    fputs("<div class=\"wide\"><table class=\"standing\">\n", body);
    for (size_t start = 0; start < grid->count; start += columns) {
        const char *tag = start ? "td" : "th";
        fputs("<tr>", body);
        for (size_t i = 0; i < columns; i++) {
            RB_HTML(body, "<{} class=\"{}\" data-column=\"{}\">{}</{}>", tag,
                    grid->kinds[i] == 'n' ? "number" : "text", grid->items[i],
                    grid->items[start + i], tag);
        }
        fputs("</tr>\n", body);
    }
    fputs("</table></div>\n", body);
}

static void write_standing(FILE *body, const rb_standing *standing, bool is_open) {
    RB_HTML(body,
            is_open
                ? "<p class=\"headline\"><b>{}</b> {}.<small>{}</small></p>\n"
                : "<details class=\"tally\"><summary><b>{}</b> {}.<small>{}</small></summary>\n",
            standing->strategy, rb_tally_text(standing), rb_scope_text(standing));
    const size_t most = is_open ? MOST_OPEN_ROWS : MOST_FOLDED_ROWS;
    const rb_grid grid = rb_match_grid(standing, most);
    write_grid(body, &grid);
    if (standing->count > most) {
        fputs("<p class=\"aside\">These are its worst and best. <code>reducebench standing</code> "
              "lists them all.</p>\n",
              body);
    }
    fputs(is_open ? "" : "</details>\n", body);
}

/* The main group's mode comes first. */
void rb_write_plug_ins(rb_document *document, const rb_device_results *device) {
    const rb_standings standings = rb_plug_in_standings(device->inputs, rb_report_rules());
    const char *mode = device->main_group->first->mode;
    size_t written = 0;
    for (int other_modes = 0; other_modes < 2; other_modes++) {
        RB_EACH_AT(standing, standings) {
            if ((strcmp(standing->items->input->first->mode, mode) != 0) == other_modes) {
                write_standing(rb_section_body(document), standing, written++ == 0);
            }
        }
    }
}
