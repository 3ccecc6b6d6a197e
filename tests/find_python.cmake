# The first python3 on PATH is often not the one that the system's packages serve.
function(has_test_modules result python)
  execute_process(COMMAND ${python} -c "import pytest, numpy, gensim" RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(SHARDVEC_PYTHON python3 VALIDATOR has_test_modules DOC "A Python with pytest, NumPy and gensim")
