// The reader's program, as bytes. READER_PROGRAM is the path of its file.
__asm__(".pushsection .rodata\n"
        ".globl mesh_reader_program, mesh_reader_program_end\n"
        ".hidden mesh_reader_program, mesh_reader_program_end\n"
        "mesh_reader_program:\n"
        ".incbin \"" READER_PROGRAM "\"\n"
        "mesh_reader_program_end:\n"
        ".popsection");
