# The files that the build downloads unless EIGENFACES_ASSETS names a folder. Addresses are tried in order.

set(YUNET_FILE face_detection_yunet_2023mar.onnx)
set(YUNET_SHA256 8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4)
set(YUNET_URLS
    https://raw.githubusercontent.com/ShiqiYu/libfacedetection.train/2b5e61dee21441ef4676505f835ab63ee53bae1e/onnx/yunet_s_640_640.onnx
    https://media.githubusercontent.com/media/opencv/opencv_zoo/f12e12798e8314f7c074a6656816c048dcc95b7a/models/face_detection_yunet/face_detection_yunet_2023mar.onnx)

set(ORL_FILE att_faces.zip)
set(ORL_SHA256 509d763bd2276aa054d260d7f1000e8be212738134f2f83d8ff13bc2adf1c8ec)
set(ORL_URLS
    https://www.cl.cam.ac.uk/Research/DTG/attarchive/pub/data/att_faces.zip
    https://raw.githubusercontent.com/informramiz/opencv-face-recognition-python/37054056ff2a525d042be1880daaa4e71d1bb9eb/att_faces.zip)

set(RESNET_FILE dlib_face_recognition_resnet_model_v1.dat.bz2)
set(RESNET_SHA256 abb1f61041e434465855ce81c2bd546e830d28bcbed8d27ffbe5bb408b11553a)
set(RESNET_URLS
    https://raw.githubusercontent.com/davisking/dlib-models/fd81b6308a6a73d4ce08859eb2f4b628a21e27a2/dlib_face_recognition_resnet_model_v1.dat.bz2
    https://dlib.net/files/dlib_face_recognition_resnet_model_v1.dat.bz2)
