import { asyncBufferFromFile, parquetReadObjects } from 'hyparquet';

export const parquetRows = async (file) => parquetReadObjects({ file: await asyncBufferFromFile(file) });
