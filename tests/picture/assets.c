// Models, grids, text, and files that are late, missing, broken or mended.
#include "animation/models.h"
#include "easel.h"

static void put_copy(const char *path, const char *original, size_t most_bytes) {
    FILE *file = fopen(original, "rb");
    char *bytes = malloc(most_bytes);
    put_bytes(path, bytes, fread(bytes, 1, most_bytes, file));
    free(bytes);
    fclose(file);
}

static bool is_placeholder(const rp_batch *batch) {
    return batch->image && !memcmp(batch->image->pixels, "\xff\0\xff\xff", 4);
}

static void nodes_follow_an_animation(void **state) {
    put_glb("assets/leg.glb", model_floats);
    place_shape(RP_RENDER_MESH, 0, 0, 0)->mesh = asset_of("assets/leg.glb");
    assert_near(compose()->batches->instances->matrix.origin, 2, 1, 0);
    assert_near(compose()->batches->geometry->vertices->normal, 0, 0, 1);
    assert_about(compose()->batches->instances->metallic, 0);
    assert_ok(rp_add(*state, placed, rp_animation));
    rp_get(*state, placed, rp_animation)->clip = asset_of("assets/leg.glb#Rise");
    assert_ok(rp_data_load_referenced(*state, false));
    assert_ok(rp_animation_seek(*state, placed, 0.5f));
    assert_near(compose()->batches->instances->matrix.origin, 2, 3, 0);
}

static void a_gltf_material_has_its_factors_and_its_image(void **state UNUSED) {
    put_skinned_model("assets/arm.gltf");
    place_shape(RP_RENDER_MESH, 0, 0, 0)->mesh = asset_of("assets/arm.gltf");
    const rp_batch *batch = compose()->batches;
    assert_true(batch->skinned && batch->two_sided && batch->image->width == 2);
    assert_about(batch->instances->color.r, 0.5);
    assert_about(batch->instances->metallic, 0.25);
    assert_about(batch->instances->roughness, 0.75);
    assert_about(batch->geometry->vertices->uv.y, 0.25);
}

static const rp_batch *gltf_painted_with(const char *material) {
    // clang-format off
    static const char model[] = JSON({
        "asset": {"version": "2.0"}, "extensionsUsed": ["KHR_materials_unlit"], "scene": 0,
        "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}], "materials": [%s],
        "meshes": [{"primitives": [{"material": 0, "attributes": {"POSITION": 0}}]}],
        "buffers": [{"uri": "a.bin", "byteLength": 36}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}]});
    // clang-format on
    char text[1024];
    snprintf(text, sizeof text, model, material);
    put_bytes("a.bin", (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 36);
    put("a.gltf", text);
    rp_asset_library_refresh(library);
    return compose()->batches;
}

static void a_gltf_material_can_glow_blend_and_go_unlit(void **state UNUSED) {
    place_shape(RP_RENDER_MESH, 0, 0, 0)->mesh = asset_of("a.gltf");
    const rp_batch *batch = gltf_painted_with(JSON({
        "emissiveFactor" : [ 0, 0.5, 1 ],
        "pbrMetallicRoughness" : {"baseColorFactor" : [ 1, 1, 1, 0.25 ]}
    }));
    assert_true(batch->blend == RP_BLEND_OPAQUE && !batch->unlit && !batch->two_sided);
    assert_near(batch->instances->glow, 0, 0.5, 1);
    assert_about(batch->instances->color.a, 1);
    batch = gltf_painted_with(JSON({
        "alphaMode" : "BLEND",
        "extensions" : {"KHR_materials_unlit" : {}},
        "pbrMetallicRoughness" : {"baseColorFactor" : [ 1, 1, 1, 0.25 ]}
    }));
    assert_true(batch->blend == RP_BLEND_ALPHA && batch->unlit);
    assert_about(batch->instances->color.a, 0.25);
    assert_int_equal(message_count(), 0);
}

static const char triangle[] = "mtllib paint.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n";

static void an_obj_follows_its_material_file_and_texture(void **state UNUSED) {
    put("assets/a.obj", triangle);
    place_shape(RP_RENDER_MESH, 0, 0, 0)->mesh = asset_of("assets/a.obj");
    assert_int_equal(compose()->batches->geometry->index_count, 3);
    assert_int_equal(message_count(), 1);
    assert_mentions(reports(), "assets/paint.mtl");
    put("assets/paint.mtl", "newmtl a\nKd 1 0 0\nmap_Kd ..\\skin.png\n");
    put_colors("skin.png");
    reload();
    assert_about(compose()->batches->instances->color.g, 0);
    assert_int_equal(compose()->batches->image->width, 2);
    put("assets/paint.mtl", "newmtl a\nmap_Kd ../../skin.png\n");
    put_colors("../skin.png");
    reload();
    assert_true(is_placeholder(compose()->batches));
    assert_int_equal(message_count(), 2);
}

static void an_obj_material_takes_none_of_assimps_own_colours(void **state UNUSED) {
    put("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    place_shape(RP_RENDER_MESH, 0, 0, 0)->mesh = asset_of("a.obj");
    assert_about(compose()->batches->instances->color.r, 1);
    put("a.obj", triangle);
    put("paint.mtl", "newmtl a\nKe 0 1 0\nNs 30\nmap_Kd skin.png\n");
    put_colors("skin.png");
    reload();
    const rp_instance *painted = compose()->batches->instances;
    assert_about(painted->color.r, 1);
    assert_near(painted->glow, 0, 1, 0);
    assert_about(painted->roughness, 0.5);
}

static void a_model_comes_from_a_pack_while_the_world_is_recorded(void **state) {
    put_pack("extra.zip", "m/a.obj", triangle, "m/paint.mtl", "newmtl a\nKd 0 1 0\nd 0.5\n",
             "grid.json", "{\"rows\": [[0]]}");
    assert_ok(rp_pack_hold(*state, "extra.zip"));
    place_shape(RP_RENDER_MESH, 0, 0, 0)->mesh = asset_of("m/a.obj");
    place_shape(RP_RENDER_TILES, 0, 0, 0)->tiles = asset_of("grid.json");
    assert_ok(rp_record_begin(*state, "run.replay", NULL));
    const rp_picture *picture = compose();
    assert_ok(rp_record_end(*state));
    assert_int_equal(picture->batch_count, 2);
    assert_int_equal(picture->batches[1].blend, RP_BLEND_ALPHA);
    assert_about(picture->batches[1].instances->color.r, 0);
    assert_int_equal(message_count(), 0);
}

static void a_missing_buffer_is_one_message_until_it_appears(void **state UNUSED) {
    put_gltf("assets/leg.gltf", "my%20leg.bin", "");
    place_shape(RP_RENDER_MESH, 0, 0, 0)->mesh = asset_of("assets/leg.gltf");
    assert_true(is_placeholder(compose()->batches));
    put_bytes("assets/my leg.bin", model_floats, sizeof model_floats);
    reload();
    assert_int_equal(compose()->batches->geometry->index_count, 3);
    assert_int_equal(message_count(), 1);
}

static void each_bad_file_is_one_message_and_a_placeholder_until_mended(void **state) {
    place_shape(RP_RENDER_MESH, 0, 0, 0)->mesh = asset_of("a.glb");
    place_shape(RP_RENDER_BOX, 0, 0, 0)->texture = asset_of("a.png");
    place_shape(RP_RENDER_TILES, 0, 0, 0)->tiles = asset_of("a.json");
    for (int round = 1; round <= 2; round++) {
        compose();
        const rp_picture *picture = compose();
        assert_int_equal(visible_count(picture), 3);
        for (size_t i = 0; i < picture->batch_count; i++)
            assert_true(is_placeholder(&picture->batches[i]));
        assert_int_equal(message_count(), 3 * round);
        put("a.glb", "glTF and no more");
        put("a.png", "");
        put("a.json", "{\"rows\": [\"?\"]}");
        rp_asset_library_refresh(library);
    }
    assert_mentions(logged(), "a.glb: it is not a sound glTF", "a.png: it is not a PNG",
                    "a.json:1:11:", "\"?\", is not in \"legend\"");
    sight.world = sibling_of(*state);
    place_shape(RP_RENDER_BOX, 0, 0, 0)->texture = asset_of("a.png");
    compose();
    rp_world_destroy(sight.world);
    sight.world = *state;
    put_glb("a.glb", model_floats);
    put_colors("a.png");
    put("a.json", "{\"rows\": [[0]]}");
    reload();
    const rp_picture *picture = compose();
    assert_int_equal(picture->batch_count, 3);
    for (size_t i = 0; i < picture->batch_count; i++)
        assert_false(is_placeholder(&picture->batches[i]));
    assert_int_equal(message_count(), 6);
}

static void a_world_with_no_library_keeps_its_error(void **state) {
    sight.world = fresh_world(*state);
    place_shape(RP_RENDER_BOX, 0, 0, 0)->texture = asset_of("a.png");
    compose();
    assert_true(is_placeholder(compose()->batches));
    assert_int_equal(message_count(), 1);
    rp_world_destroy(sight.world);
}

static void nothing_shows_until_it_has_loaded_and_then_it_is_kept(void **state UNUSED) {
    put_colors("a.png");
    place_shape(RP_RENDER_SPRITE, 0, 0, 0)->texture = asset_of("a.png");
    still_loading = true;
    assert_int_equal(compose()->batch_count, 0);
    still_loading = false;
    rp_content_number number = compose()->batches->image->number;
    assert_int_equal(compose()->batches->image->number, number);
    still_loading = true;
    const rp_picture *picture = compose();
    still_loading = false;
    put("a.png", "broken");
    reload();
    rp_composer_pick(composer, &sight, (rp_ray){{0, 0, 1}, {0, 0, -1}});
    assert_int_equal(picture->batches->image->number, number);
    assert_true(is_placeholder(compose()->batches));
}

static void a_file_is_kept_until_it_has_long_gone_unused(void **state UNUSED) {
    put_colors("a.png");
    put_colors("b.png");
    rp_render *render = place_shape(RP_RENDER_SPRITE, 0, 0, 0);
    render->texture = asset_of("a.png");
    rp_content_number dropped = compose()->batches->image->number;
    render->texture = asset_of("b.png");
    rp_content_number kept = compose()->batches->image->number;
    for (int i = 0; i < 2100; i++)
        assert_int_equal(rp_composer_compose(composer, &sight)->batches->image->number, kept);
    render->texture = asset_of("a.png");
    assert_int_not_equal(compose()->batches->image->number, dropped);
}

static void a_grid_of_version_1_is_read_and_is_one_geometry(void **state) {
    put_copy("grid.json", REPRISE_SOURCE_DIR "/tests/picture/version_1/grid.json", 4096);
    rp_asset_view file = loaded(*state, "grid.json");
    rp_tile_grid *grid;
    assert_ok(rp_tile_grid_parse("grid.json", file.bytes, file.size_bytes, &grid, NULL));
    const rp_grid_tile tiles[] = {{1, 1.5f}, {1, 1.5f}, {0, 0},  {0, 0}, {-1, 0},
                                  {2, 0},    {3, 0},    {-1, 0}, {-1, 0}};
    assert_true(grid->columns == 3 && grid->rows == 3);
    assert_memory_equal(grid->tiles, tiles, sizeof tiles);
    rp_tile_grid_destroy(grid);
    rp_render *render = place_shape(RP_RENDER_TILES, 0, 0, 0);
    render->tiles = asset_of("grid.json");
    render->size = (rp_vec3){2, 1, 1};
    const rp_picture *picture = compose();
    assert_true(picture->batch_count == 1 && picture->batches->casts_shadows);
    assert_int_equal(picture->batches->geometry->index_count, 6 * (4 + 2 * 5));
    assert_near(picture->bounds.most, 6, 0, 1.5f);
    assert_about(picture->bounds.least.y, -3);
}

static void a_bad_grid_is_refused_with_its_place_and_cause(void **state UNUSED) {
    static const char *const cases[][2] = {
        {JSON({"version" : 2, "layers" : []}), "has version 2"},
        {"{}", "\"rows\" is missing"},
        {JSON({"rows" : [7]}), "a row must be"},
        {JSON({"rows" : [[-2]]}), "frame"},
        {JSON({"legend" : {"ab" : 1}, "rows" : []}), "one character"},
        {JSON({"legend" : {"a" : {"hight" : 1}}, "rows" : []}), "\"height\""},
        {"[", "g:1:"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        rp_tile_grid *grid;
        rp_error error;
        assert_true(rp_tile_grid_parse("g", cases[i][0], strlen(cases[i][0]), &grid, &error));
        assert_null(grid);
        assert_mentions(error.message, "g:1:", cases[i][1]);
    }
}

static void text_has_a_glyph_for_each_character_in_centred_lines(void **state UNUSED) {
    place_shape(RP_RENDER_TEXT, 0, 0, 0)->text = text_of("é Ж\n\xff\nH");
    const rp_picture *picture = compose();
    const rp_instance *glyphs = picture->batches->instances;
    assert_true(picture->batch_count == 1 && picture->batches->image->distance_field);
    assert_int_equal(picture->batches->count, 4);
    assert_true(glyphs[0].matrix.origin.x < 0 && glyphs[1].matrix.origin.x > 0);
    assert_float_equal(glyphs[1].matrix.origin.y - glyphs[3].matrix.origin.y, 2, 0.03);
    assert_float_equal(glyphs[3].matrix.origin.x, 0, 0.03);
}

static void a_broken_font_gives_way_to_the_built_in_one(void **state UNUSED) {
    rp_render *render = place_shape(RP_RENDER_TEXT, 0, 0, 0);
    render->text = text_of("a");
    render->font = asset_of("a.ttf");
    put_copy("a.ttf", FONT_FILE, 50000);
    const rp_image *built_in = compose()->batches->image;
    assert_mentions(logged(), "a.ttf: the font is damaged or cut short");
    put_copy("a.ttf", FONT_FILE, 1 << 24);
    reload();
    assert_ptr_not_equal(compose()->batches->image, built_in);
    assert_int_equal(message_count(), 1);
}

int run_asset_tests(void) {
    const struct CMUnitTest assets[] = {
        EASEL_TEST(nodes_follow_an_animation),
        EASEL_TEST(a_gltf_material_has_its_factors_and_its_image),
        EASEL_TEST(a_gltf_material_can_glow_blend_and_go_unlit),
        EASEL_TEST(an_obj_material_takes_none_of_assimps_own_colours),
        EASEL_TEST(an_obj_follows_its_material_file_and_texture),
        EASEL_TEST(a_model_comes_from_a_pack_while_the_world_is_recorded),
        EASEL_TEST(a_missing_buffer_is_one_message_until_it_appears),
        EASEL_TEST(each_bad_file_is_one_message_and_a_placeholder_until_mended),
        EASEL_TEST(a_world_with_no_library_keeps_its_error),
        EASEL_TEST(nothing_shows_until_it_has_loaded_and_then_it_is_kept),
        EASEL_TEST(a_file_is_kept_until_it_has_long_gone_unused),
        EASEL_TEST(a_grid_of_version_1_is_read_and_is_one_geometry),
        EASEL_TEST(a_bad_grid_is_refused_with_its_place_and_cause),
        EASEL_TEST(text_has_a_glyph_for_each_character_in_centred_lines),
        EASEL_TEST(a_broken_font_gives_way_to_the_built_in_one),
    };
    return cmocka_run_group_tests(assets, NULL, NULL);
}
